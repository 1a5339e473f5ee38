"use strict";
// Users' text reaches the page only as text nodes, never as markup.
const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const fold = (text) => text.toLowerCase().normalize("NFD").replace(/\p{M}/gu, "");
const textOf = new Map(data.texts.map((text, index) => [text.document, index]));
const groupFilters = [...document.querySelectorAll("select.group")];
const lines = data.lines.map(([doc, start, left, text, right, score, word, family, isFunction]) => (
  { doc, start, left, text, right, score, word, family, isFunction }
));
let found = [];

function element(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children);
  return node;
}

// The concordance

function wordTest(query) {
  if (!query) return () => true;
  const stem = query.replace(/\*$/, "");
  const starts = (line) => line.keys.some((key) => key.startsWith(stem));
  const equals = (line) => line.keys.includes(query);
  for (const line of lines) line.keys ??= [fold(line.word), fold(line.text)];
  // A word that is still being typed matches by its start.
  return lines.some(equals) ? equals : starts;
}

function search() {
  const query = fold(byId("word").value.trim());
  const context = fold(byId("context").value).split(/\s+/).filter(Boolean);
  const isWord = wordTest(query);
  const allows = (select) => {
    const value = select.value;
    return (name) => value === "*" || value === "=" + name;
  };
  const isFamily = allows(byId("family"));
  const isGroup = groupFilters.map(allows);
  const withFunction = byId("function").checked || (query && byId("family").value === "*");
  found = lines.filter((line) =>
    (withFunction || !line.isFunction) && isFamily(line.family) && isWord(line)
    && isGroup.every((test, i) => test(data.documents[line.doc][i + 1]))
    && context.every((word) => (line.around ??= fold(line.left + line.text + line.right)).includes(word)));
  const sampled = byId("search").dataset.sampled ? " in the sample" : "";
  byId("count").textContent = `${found.length.toLocaleString("en")} line${found.length === 1 ? "" : "s"}${sampled}`;
  byId("lines").replaceChildren();
  showLines(15);
}

function showLines(count) {
  const list = byId("lines");
  for (const line of found.slice(list.children.length, list.children.length + count)) {
    const [id] = data.documents[line.doc];
    let source = id;
    if (textOf.has(line.doc)) {
      source = element("a", "", id);
      source.href = "#texts";
      source.onclick = (event) => {
        event.preventDefault();
        showText(textOf.get(line.doc), line.start);
      };
    }
    const facts = [line.family, line.score.toFixed(2)].filter(Boolean).map((fact) => " · " + fact);
    const row = element("li", "",
      element("span", "left", line.left), element("mark", line.isFunction ? "function" : "", line.text),
      element("span", "", line.right), element("small", "", source, ...facts));
    row.title = `${line.left}${line.text}${line.right}\n${id}${facts.join("")}`;
    list.append(row);
  }
  byId("more").hidden = list.children.length >= found.length;
}

function setFilters({ word = "", family, grouping, group }) {
  byId("word").value = word;
  byId("context").value = "";
  byId("family").value = family === undefined ? "*" : "=" + family;
  groupFilters.forEach((select, i) => { select.value = i + 1 === Number(grouping) ? "=" + group : "*"; });
  search();
}

// The texts

function describe(mark, [, text, score, word, family, isFunction, basic, contextual]) {
  document.querySelector(".chosen")?.classList.remove("chosen");
  mark.classList.add("chosen");
  const facts = {
    Word: word === text.toLowerCase() ? text : `${text} (${word})`,
    Score: `${score.toFixed(2)} out of 1`,
    Family: isFunction ? "none: a function word" : family || "unassigned",
    "Basic meaning": basic,
    "Meaning here": contextual,
  };
  byId("detail").replaceChildren(...Object.entries(facts).filter(([, value]) => value)
    .flatMap(([name, value]) => [element("dt", "", name), element("dd", "", value)]));
}

function showText(index, start) {
  const text = data.texts[index];
  byId("text").selectedIndex = index;
  byId("previous").disabled = index === 0;
  byId("next").disabled = index === data.texts.length - 1;
  byId("cells").textContent = text.cells.map((cell) => cell.join(": ")).join(" · ");
  byId("body").replaceChildren();
  byId("detail").replaceChildren();
  let chosen;
  for (const part of text.parts) {
    if (typeof part === "string") {
      byId("body").append(part);
      continue;
    }
    const mark = element("mark", part[5] ? "function" : "", part[1]);
    mark.tabIndex = 0;
    mark.onclick = mark.onfocus = () => describe(mark, part);
    byId("body").append(mark);
    if (start === undefined ? !chosen && !part[5] : part[0] === start) chosen = mark;
  }
  if (text.cut) {
    byId("body").append(element("small", "", `\n[The last ${text.cut.toLocaleString("en")} characters are counted, but not shown.]`));
  }
  // On a phone the details lie over the text, so they wait to be asked for.
  if (start !== undefined || matchMedia("(min-width: 48rem)").matches) chosen?.click();
  if (start !== undefined) (chosen ?? byId("body")).scrollIntoView({ block: "center" });
}

for (const link of document.querySelectorAll("main a[href='#search']")) link.onclick = () => setFilters(link.dataset);
byId("search").oninput = search;
byId("clear").onclick = () => setFilters({});
byId("more").onclick = () => showLines(100);
byId("text").onchange = () => showText(byId("text").selectedIndex);
byId("previous").onclick = () => showText(byId("text").selectedIndex - 1);
byId("next").onclick = () => showText(byId("text").selectedIndex + 1);
for (const text of data.texts) byId("text").add(new Option(data.documents[text.document][0]));
search();
showText(0);
