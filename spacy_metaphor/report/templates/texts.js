// A text with its marks. Offsets count code points, as Python does and JavaScript's strings do not.

/** Show the page's text in a screen. With a span, only that is marked, amid a little context. */
function showText(screen, page, unit, span) {
  const letters = [...page.text], end = page.offset + letters.length, body = $(".body", screen);
  const cut = (from, to) => letters.slice(from - page.offset, to - page.offset).join("");
  const [first, last] = span ?? [page.offset, end];
  const margin = span ? 160 : 0, from = Math.max(first - margin, page.offset), to = Math.min(last + margin, end);
  const nodes = [element("span", { className: `around${from > page.offset ? " faded" : ""}` }, cut(from, first))];
  let done = first;
  const lines = page.lines.filter((line) => hasUnit(line, unit) && line.start >= first && line.start < last);
  for (const line of lines) {
    if (line.start < done) continue;
    const properties = { line: { ...line, ...page.about, seen: page.seen }, tabIndex: 0 };
    const mark = element("mark", { className: `pick ${line.unit} ${line.status}`, ...properties }, cut(line.start, line.end));
    mark.onclick = mark.onkeyup = (event) => { if (event.type === "click" || event.key === "Tab") choose(mark); };
    nodes.push(cut(done, line.start), mark);
    done = line.end;
  }
  nodes.push(cut(done, last), element("span", { className: "around" }, cut(Math.max(done, last), to)));
  body.replaceChildren(...nodes);
  screen.view = { page, unit, span, from, first, last };
  const cells = Object.entries(page.about).filter(([key]) => key.startsWith("cell:") && key !== "cell:id").slice(0, 12);
  $(".cells", screen).textContent = [...(span ? [page.about.id] : []), ...cells.map(([key, cell]) => `${key.slice(5)}: ${cell}`)].join(" · ");
}

screens.texts = async (query, isCurrent) => {
  const screen = $("#texts-screen"), unit = query.unit ?? settings.unit;
  const page = await source.page(query.part === undefined ? undefined : Number(query.part));
  if (!isCurrent()) return;
  const [piece, pieces] = page.piece;
  fill($("#choose"), { unit });
  $(".id", screen).textContent = page.about.id + (pieces > 1 ? `, part ${piece} of ${pieces}` : "");
  for (const [button, part] of [[$("#previous"), page.previous], [$("#next"), page.next]]) {
    button.disabled = part === null;
    button.onclick = () => { location.hash = address("texts", { part, unit }); };
  }
  showText(screen, page, unit);
  const marks = $$(".pick", screen), start = Number(query.start);
  // On a phone the details take room from the text, so they wait to be asked for.
  choose(query.start ? marks.find((mark) => mark.line.end > start) : isNarrow() ? null : marks[0]);
};

function startTexts() {
  const form = $("#choose");
  form.elements.unit.onchange = () => ask({ part: here().query.part ?? "", unit: form.elements.unit.value });
  form.onsubmit = async (event) => {
    event.preventDefault();
    const id = form.elements.id.value.trim(), part = await source.find(id);
    say(part === null ? `This page has no text with the id “${id}”.` : "");
    if (part !== null) location.hash = address("texts", { part, unit: form.elements.unit.value });
  };
  $("#close").onclick = () => choose(null);
}
