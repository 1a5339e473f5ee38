"use strict";
// The files of this folder make one script. Users' text reaches the page only as text nodes.
// The address holds the whole state, as in #lines?family=War, so Back and Clear cannot go wrong.
const $ = (selector, root = document) => root.querySelector(selector);
const $$ = (selector, root = document) => [...root.querySelectorAll(selector)];
const settings = JSON.parse($("#settings").textContent);
const WORD = /[\p{L}\p{M}\p{N}]+/gu;
const UNASSIGNED = "(unassigned)";
const UNITS = { word: ["content", "function"] };
const isLive = document.body.classList.contains("live");
const isNarrow = () => matchMedia("(max-width: 60rem)").matches;
const whole = (number) => number.toLocaleString("en");
const hasUnit = (line, unit) => (UNITS[unit] ?? [unit]).includes(line.unit);

function element(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function say(text = "", isError = false) {
  Object.assign($("#message"), { textContent: text, hidden: !text, className: isError ? "error" : "" });
}

function download(blob, name) {
  const link = element("a", { href: URL.createObjectURL(blob), download: name });
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60000);
}

// Screens

/** For each screen's name, what fills it: (query, isCurrent) => Promise. */
const screens = {};
const scrolled = new Map();
let shownAddress, turn = 0;

function here() {
  const [name, query] = location.hash.slice(1).split("?");
  const screen = document.getElementById(`${name}-screen`) ?? $(".screen");
  return { screen, name: screen.id.replace("-screen", ""), query: Object.fromEntries(new URLSearchParams(query)) };
}

function address(name, query) {
  const text = new URLSearchParams(Object.entries(query).filter(([, value]) => value !== "")).toString();
  return `#${name}${text && "?"}${text}`;
}

async function route() {
  const { screen, name, query } = here(), mine = ++turn;
  const isNew = screen.hidden || shownAddress === undefined;
  scrolled.set(shownAddress, scrollY);
  shownAddress = location.hash;
  document.body.dataset.screen = name;
  document.body.ariaBusy = "true";
  for (const each of $$(".screen")) each.hidden = each !== screen;
  for (const link of $$("nav a")) {
    const isHere = link.hash.split("?")[0] === `#${name}`;
    link.ariaCurrent = isHere ? "page" : null;
    if (isHere) link.href = address(name, query);
  }
  choose(null);
  if (isNew) scrollTo(0, 0);
  try {
    await (screens[name] ?? source.showFigures)(query, () => mine === turn);
  } catch (error) {
    say(error.message, true);
  }
  if (mine !== turn) return;
  if (isNew && scrolled.has(shownAddress) && !query.start) scrollTo(0, scrolled.get(shownAddress));
  document.body.ariaBusy = "false";
}

/** Change this screen's query without adding a step to the history. */
function ask(query) {
  history.replaceState(null, "", address(here().name, query));
  return route();
}

function fill(form, query) {
  for (const control of form.elements) {
    const value = query[control.name] ?? (control.name === "unit" ? settings.unit : "");
    if (control.options && ![...control.options].some((option) => option.value === value)) {
      control.add(new Option(value, value));
    }
    if (control.value !== value) control.value = value;
    if (value && control.closest("details")) control.closest("details").open = true;
  }
}

function follow(form) {
  form.oninput = () => ask(Object.fromEntries(new FormData(form)));
  form.onsubmit = (event) => event.preventDefault();
}

// The chosen mark, and its details

const STATUSES = { accepted: "Accepted", rejected: "Rejected", near: "A near miss, not counted" };
/** The row or mark that is chosen. Its `line` is what it shows. */
let chosen = null;

function facts(line) {
  const by = line.coder ? ` by ${line.coder}, ${new Date(line.time).toLocaleString()}` : "";
  const noted = line.coder && !["accepted", "rejected"].includes(line.status);
  const found = [
    ["status", "Status", noted ? `Noted${by}` : STATUSES[line.status] && STATUSES[line.status] + by],
    ["lemma", "Lemma", line.unit === "function" ? `${line.lemma}, a function word` : line.lemma],
    ...settings.fields.map((field) => [field.key, field.title, line[field.key]]),
    ["codes", "Codes", line.codes], ["note", "Note", line.note],
    ...Object.keys(line).filter((key) => key.startsWith("column:")).map((key) => [key, key.slice(7), line[key]]),
  ];
  // Two equal senses explain nothing: the contrast that the tagger saw was not found.
  const isHidden = (key) => key === "basic_sense" && line[key] === line.contextual_sense || $("#edit")?.elements[key];
  return found.filter(([key, , value]) => value !== undefined && value !== "" && !isHidden(key));
}

function choose(node) {
  chosen?.classList.remove("chosen");
  chosen = node ?? null;
  $("#detail").hidden = !node;
  if (!node) return;
  node.classList.add("chosen");
  $("#detail h3").textContent = node.line.text;
  $("#detail dl").replaceChildren(...facts(node.line).flatMap(([, title, value]) => (
    [element("dt", {}, title), element("dd", {}, String(value))]
  )));
  $("#detail").dispatchEvent(new Event("chosen"));
  // On a phone the details lie over the foot of the screen, so the words move above them.
  const { top, bottom } = node.getBoundingClientRect();
  const floor = (isNarrow() ? $("#detail").getBoundingClientRect().top : innerHeight) - 40;
  const ceiling = Math.max($("nav").getBoundingClientRect().bottom, 0) + 10;
  if (bottom > floor) scrollBy(0, Math.min(bottom - floor, top - 10));
  else if (top < ceiling) scrollBy(0, top - ceiling);
}
