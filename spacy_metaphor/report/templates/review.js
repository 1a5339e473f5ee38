// Deciding. The page shows a decision only once the server has it on the disk.
const undoable = JSON.parse(sessionStorage.getItem(location.search) ?? "[]");
const layerOf = (unit) => (unit === "expression" ? "expressions" : "metaphors");
const blindness = () => (here().name === "check" ? { blind: "yes" } : {});
const picks = () => $$(".pick", here().screen);
const overlap = (one, other) => one.start < other.end && other.start < one.end;
const pickAt = (part, place) => picks().find(({ line }) => line.part === part && overlap(line, place));
let queue = Promise.resolve(), failures = 0, tallying, selected = null;

/** Keys may come faster than answers, so tasks wait their turn. A failure drops those waiting. */
function enqueue(task) {
  const before = failures;
  queue = queue.then(async () => {
    if (before !== failures) return;
    try {
      await task();
    } catch (error) {
      failures++;
      if (error.page) redraw(error.page, chosen?.line);
      else choose(chosen);
      say(error.message, true);
    }
  });
}

function followUp(delay = 250) {
  clearTimeout(tallying);
  tallying = setTimeout(async () => {
    const query = shownLines.query;
    try {
      $("#tally").textContent = (await call("tally")).text;
      const found = here().name === "lines" && await source.lines(query, 0);
      if (found && query === shownLines.query) showCount(found.total);
    } catch (error) {
      say(error.message, true);
    }
  }, delay);
}

/** Show a part as it is now, and choose the mark at `place`. Lines stay where they were. */
function redraw(page, place) {
  const { screen, name } = here();
  if (name === "lines") {
    for (const old of picks().filter((node) => node.line.part === page.about.part)) {
      const twins = page.lines.filter((line) => layerOf(line.unit) === layerOf(old.line.unit) && overlap(line, old.line));
      if (twins.length) old.replaceWith(row({ ...twins[0], ...page.about, seen: page.seen }));
      else old.remove();
    }
  } else if (screen.view?.page.about.part === page.about.part) {
    showText(screen, page, screen.view.unit, screen.view.span);
  }
  choose(place && pickAt(page.about.part, place));
  followUp();
}

function remember(step) {
  if (step) undoable.push({ ...step, ...blindness(), address: location.hash });
  sessionStorage.setItem(location.search, JSON.stringify(undoable.slice(-500)));
  say();
}

async function decide(line, verdict, values = {}) {
  const { part, start, end, seen } = line, layer = layerOf(line.unit);
  const { action, page } = await call("decide", blindness(), { part, layer, start, end, verdict, values, seen });
  remember({ action, part, start, end });
  redraw(page, line);
}

async function move(step) {
  const at = picks().indexOf(chosen);
  if (here().name === "lines" && at + step >= picks().length && !$("#rest").hidden) {
    // Decided lines may have left the list, so go on from the first that was not shown before.
    const name = ({ line }) => `${line.part} ${line.start}`, before = new Set(picks().map(name));
    await showLines(shownLines.limit + STEP);
    return choose(picks().find((node) => !before.has(name(node))) ?? picks().at(-1));
  }
  choose(picks()[at < 0 ? 0 : at + step] ?? chosen);
}

/** Where the page's words start and end. */
function wordsIn({ text, offset }) {
  let start = offset, done = 0;
  return [...text.matchAll(WORD)].map((match) => {
    start += [...text.slice(done, match.index)].length;
    done = match.index;
    return { start, end: start + [...match[0]].length, text: match[0] };
  });
}

async function stretch(startBy, endBy) {
  const line = chosen?.line;
  if (line?.unit !== "expression") return;
  const words = wordsIn(await source.page(line.part));
  const first = words[words.findIndex((word) => overlap(word, line)) + startBy];
  const last = words[words.findLastIndex((word) => overlap(word, line)) + endBy];
  if (first && last && first.start < last.end) await decide({ ...line, start: first.start, end: last.end }, "accepted");
}

function noteSelection() {
  const { screen } = here(), body = $(".body", screen), selection = getSelection();
  if (!screen.view || selection.isCollapsed || !body.contains(selection.anchorNode)) return;
  const { page, from, first, last } = screen.view, range = selection.getRangeAt(0), before = new Range();
  before.setStart(body, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const start = from + [...before.toString()].length, end = start + [...range.toString()].length;
  const words = wordsIn(page).filter((word) => overlap(word, { start, end }) && word.start >= first && word.start < last);
  selected = words.length ? { start: words[0].start, end: words.at(-1).end } : null;
  const letters = selected ? [...page.text].slice(selected.start - page.offset, selected.end - page.offset) : [];
  $(".adding input", screen).value = letters.join("").replace(/\s+/g, " ");
}

/** The first place where the typed words stand, and are not yet marked just so. */
function typedPlace(screen, typed) {
  const { page, first, last } = screen.view, wanted = typed.toLowerCase().match(WORD) ?? [];
  const words = wordsIn(page).filter((word) => word.start >= first && word.start < last);
  const places = words.flatMap((word, at) => (
    wanted.length && wanted.every((text, n) => words[at + n]?.text.toLowerCase() === text)
      ? [{ start: word.start, end: words[at + wanted.length - 1].end }] : []));
  const isMarked = (place) => picks().some(({ line }) => (
    ["open", "accepted"].includes(line.status) && line.start <= place.start && place.end <= line.end));
  if (!places.length) throw new Error(`“${typed}” is not in this text.`);
  return places.find((place) => !isMarked(place)) ?? places[0];
}

/** A new mark needs a family and a topic. */
function askForLabel(given) {
  const isMissing = ({ name }) => ["family", "topic"].includes(name) && name !== given && !chosen?.line[name];
  $$("#edit label:not([hidden]) input").find(isMissing)?.focus();
}

async function markWords() {
  const { screen } = here(), input = $(".adding input", screen);
  if (!input?.value) return input?.focus();
  const { page, unit } = screen.view, place = selected ?? typedPlace(screen, input.value);
  await decide({ ...place, unit, part: page.about.part, seen: page.seen }, "accepted");
  getSelection().removeAllRanges();
  [selected, input.value] = [null, ""];
  input.blur();
  askForLabel();
}

const judge = (verdict) => async () => {
  if (!chosen) return;
  await decide(chosen.line, verdict);
  await move(1);
};

const actions = {
  accept: judge("accepted"),
  reject: judge("rejected"),
  next: () => move(1),
  previous: () => move(-1),
  startEarlier: () => stretch(-1, 0),
  startLater: () => stretch(1, 0),
  endEarlier: () => stretch(0, -1),
  endLater: () => stretch(0, 1),
  mark: markWords,
  read() {
    if (chosen && here().name === "lines") location.hash = textAddress(chosen.line);
  },
  async done() {
    const { view, passage } = $("#check-screen");
    if (here().name !== "check" || passage === undefined) return;
    const { action } = await call("check", blindness(), { passage, seen: view.page.seen });
    remember({ action, part: view.page.about.part });
    await route();
    followUp();
  },
  async undo() {
    const step = undoable.at(-1);
    if (!step) return say("There is nothing to undo in this tab.");
    if (step.address !== location.hash) {
      history.pushState(null, "", step.address);
      await route();
    }
    const { page } = await call("undo", blindness(), step).catch((error) => {
      // What cannot be undone must not block the steps before it. A full disk can be tried again.
      if (error.isFinal) remember(void undoable.pop());
      throw error;
    });
    remember(void undoable.pop());
    if (step.blind || !pickAt(step.part, step)) await route();
    redraw(page, step);
  },
};

screens.check = async (query, isCurrent) => {
  if (!$("#draw")) return;
  const screen = $("#check-screen"), { passage, span, page, done, total } = await call("next", query);
  if (!isCurrent()) return;
  fill($("#draw"), query);
  screen.passage = passage;
  $("#passage").hidden = !page;
  $("#progress").replaceChildren(`${whole(done)} of ${whole(total)} passages checked. `,
    element("a", { href: "#accuracy" }, "See what they show"));
  if (!page) return;
  showText(screen, page, settings.unit, span);
  if (!isNarrow()) choose(picks()[0]);
};

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.matches("input, select")) return;
  const key = { ArrowDown: "j", ArrowUp: "k" }[here().name === "lines" && event.key] ?? event.key.toLowerCase();
  const owner = $$("[data-key]").find((node) => node.dataset.key === key && !node.closest(".screen[hidden]"));
  if (!owner || !["lines", "texts", "check"].includes(here().name)) return;
  event.preventDefault();
  if (key === "m" && !$(".adding input", here().screen).value) $(".adding input", here().screen).focus();
  else if (!owner.dataset.do) owner.focus();
  // A key that is held down must not sign for passages that nobody has read.
  else if (!event.repeat || "jk".includes(key)) enqueue(actions[owner.dataset.do]);
}

function startReview() {
  for (const button of $$("[data-do]")) button.onclick = () => enqueue(actions[button.dataset.do]);
  $$("#edit input").forEach(startField);
  for (const form of $$(".adding")) {
    form.oninput = () => { selected = null; };
    form.onsubmit = (event) => {
      event.preventDefault();
      enqueue(markWords);
    };
  }
  if ($("#draw")) follow($("#draw"));
  // A list that keeps the focus would take the keys that are meant for deciding.
  let byPointer = false;
  addEventListener("pointerdown", () => { byPointer = true; });
  addEventListener("change", ({ target }) => { if (byPointer && target.matches("select")) target.blur(); });
  addEventListener("keydown", (event) => {
    byPointer = false;
    if (["Escape", "Enter"].includes(event.key) && event.target.matches("#filters :is(input, select), .adding input")) {
      if (event.key === "Escape" || !event.target.closest(".adding")) event.target.blur();
    } else onKey(event);
  });
  addEventListener("hashchange", () => $$(".adding").forEach((form) => form.reset()));
  $("#detail").addEventListener("chosen", showFields);
  document.addEventListener("selectionchange", noteSelection);
  followUp(0);
}
