// The concordance.
const STEP = 100, MOST_SHOWN = 5000;
const shownLines = { query: null, limit: STEP, total: 0 };
const textAddress = (line) => address("texts", {
  part: line.part, start: line.start, unit: line.unit === "expression" ? "" : line.unit === "content" ? "content" : "word",
});

function lineColumns() {
  const ofWords = (shownLines.query.unit ?? settings.unit) !== "expression";
  return settings.fields.filter((field) => !["text", "prose"].includes(field.kind) && (field.of_words || !ofWords));
}

function heading(key, title) {
  const sort = shownLines.query.sort ?? "", order = sort === key ? " ↑" : sort === `-${key}` ? " ↓" : "";
  const onclick = () => ask({ ...here().query, sort: sort === key ? `-${key}` : key });
  return element("button", { type: "button", name: key, title: "Sort by this", onclick }, title + order);
}

function row(line) {
  const before = line.left.trimEnd(), gap = line.left.slice(before.length);
  const left = element("span", { className: "left" }, element("bdi", { dir: "ltr" }, before));
  const words = element("td", { title: line.left + line.text + line.right },
    left, gap, element("mark", { className: `${line.unit} ${line.status}` }, line.text), line.right);
  const cells = lineColumns().map(({ key, kind }) => {
    const value = line[key] ?? "", text = typeof value === "number" ? value.toFixed(kind === "scale" ? 1 : 2) : value;
    return element("td", { title: text, className: `of-${key}` }, text);
  });
  const link = element("a", { href: textAddress(line), title: line.id }, line.id || "text");
  const node = element("tr", { line, className: `pick ${line.status}${line.note || line.codes ? " noted" : ""}` },
    words, ...cells, element("td", {}, link));
  node.onclick = (event) => {
    if (event.target === link || !getSelection().isCollapsed) return;
    if (isLive && chosen !== node) choose(node);
    else link.click();
  };
  return node;
}

function showCount(total) {
  const sampled = $("#sampled") ? ` in this page's sample${promised ? `, of ${whole(promised)}` : ""}` : "";
  shownLines.total = total;
  $("#count").textContent = `${whole(total)} line${total === 1 ? "" : "s"}${sampled}`;
}

async function showLines(limit, isCurrent = () => true) {
  const { total, lines } = await source.lines(shownLines.query, Math.min(limit, MOST_SHOWN));
  if (!isCurrent()) return;
  const sorts = [heading("left", "Left"), heading("text", "Metaphor"), heading("right", "Right")];
  const others = [...lineColumns(), { key: "part", title: "Text", kind: "source" }];
  $("#lines thead").replaceChildren(element("tr", {}, element("th", {}, ...sorts),
    ...others.map(({ key, title, kind }) => element("th", { className: `${kind} of-${key}` }, heading(key, title)))));
  $("#lines tbody").replaceChildren(...lines.map(row));
  shownLines.limit = limit;
  showCount(total);
  $("#rest").hidden = lines.length >= total;
  $("#rest span").textContent = `These are the first ${whole(lines.length)} of ${whole(total)}; CSV and Excel have them all.`;
  $("#more").hidden = lines.length >= MOST_SHOWN;
  const used = $$("label", $("#filters")).filter((label) => label.control.value);
  $("#asked").textContent = used.map(({ firstChild, control }) => (
    `${firstChild.data}: ${control.selectedOptions?.[0].text ?? control.value}`
  )).join("; ");
}

/** The number of lines behind the figure that was just followed, until the filters change. */
let promised = null;

screens.lines = async (query, isCurrent) => {
  const isSame = JSON.stringify(query) === JSON.stringify(shownLines.query);
  promised = Number($$("[data-lines]").find((link) => link.getAttribute("href") === location.hash)?.dataset.lines);
  fill($("#filters"), shownLines.query = query);
  await showLines(isSame ? shownLines.limit : STEP, isCurrent);
  if (isCurrent() && isLive && !isNarrow()) choose($("#lines .pick"));
};

function startLines() {
  follow($("#filters"));
  for (const details of $$("details.roomy")) details.open = !isNarrow();
  $("#clear").onclick = () => ask({});
  $("#more").onclick = () => showLines(shownLines.limit + 2 * STEP);
  $("#print").onclick = () => showLines(MOST_SHOWN).then(() => print());
  for (const button of $$("[data-save]")) {
    button.onclick = () => source.save(shownLines.query, button.dataset.save).catch((error) => say(error.message, true));
  }
  let closed = [];
  addEventListener("beforeprint", () => {
    closed = $$(".figures details:not([open])");
    for (const details of closed) details.open = true;
    // The server could not answer in time; its page has the button.
    shownLines.query ??= {};
    if (!isLive) showLines(here().name === "lines" ? MOST_SHOWN : 3 * STEP);
  });
  addEventListener("afterprint", () => closed.forEach((details) => { details.open = false; }));
}
