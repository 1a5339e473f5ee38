// The lines and texts that the page holds. It answers the queries that search.py does.
const fold = (text) => text.toLowerCase().normalize("NFKD")
  .replace(/(?<!n)\u0303|[\u0300-\u0302\u0304-\u036f]/g, "").normalize("NFC");
const wordsOf = (text) => fold(text).match(WORD) ?? [];
const level = (value) => (typeof value === "number" ? String(Math.floor(value + 0.5)) : UNASSIGNED);
let heldPages, heldLines;

function lineTests({ unit = settings.unit, status, sort, word = "", context = "", codes, ...others }) {
  const tests = [(line) => hasUnit(line, unit), (line) => (status ? line.status === status : line.status !== "rejected")];
  if (codes) tests.push((line) => (line.codes ?? "").split(",").some((code) => fold(code.trim()) === fold(codes.trim())));
  for (const [key, wanted] of Object.entries(others)) {
    const kind = settings.fields.find((field) => field.key === key)?.kind;
    if (kind === "scale") tests.push((line) => wanted.split(",").includes(level(line[key])));
    else if (kind === "number") tests.push((line) => line[key] >= Number(wanted));
    else tests.push((line) => (line[key] || UNASSIGNED) === wanted);
  }
  const searches = [
    [word, (line) => line.own ??= [...wordsOf(line.text), fold(line.lemma)]],
    [context, (line) => line.around ??= wordsOf(line.left + line.text + line.right)],
  ];
  for (const [text, words] of searches) {
    for (const term of fold(text).match(new RegExp(`${WORD.source}\\*?`, "gu")) ?? []) {
      const fits = term.endsWith("*") ? (each) => each.startsWith(term.slice(0, -1)) : (each) => each === term;
      tests.push((line) => words(line).some(fits));
    }
  }
  return tests;
}

function sortKey(line, key) {
  if (key === "left" || key === "right") return wordsOf(line[key]).at(key === "left" ? -1 : 0) ?? "";
  const isNumber = ["scale", "number"].includes(settings.fields.find((field) => field.key === key)?.kind);
  return isNumber || key === "part" ? line[key] ?? -Infinity : fold(line[key] ?? "");
}

function matching(query) {
  const tests = lineTests(query), found = heldLines.filter((line) => tests.every((test) => test(line)));
  if (!query.sort) return found;
  const key = query.sort.replace(/^-/, ""), sign = key === query.sort ? 1 : -1;
  return found.map((line) => [sortKey(line, key), line])
    .sort(([a], [b]) => sign * ((a > b) - (a < b))).map(([, line]) => line);
}

const source = {
  async start() {
    let text = $("#data").textContent;
    if (!text.startsWith("[")) {
      const bytes = Uint8Array.from(atob(text), (letter) => letter.charCodeAt());
      text = await new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).text();
    }
    heldPages = JSON.parse(text);
    heldLines = heldPages.flatMap((page) => page.lines.map((line) => Object.assign(line, page.about)));
  },
  showFigures() {},
  lines(query, limit) {
    const found = matching(query);
    return { total: found.length, lines: found.slice(0, limit) };
  },
  page(part) {
    const at = part === undefined ? 0 : heldPages.findIndex((page) => page.about.part === part);
    if (at < 0) throw new Error("That text is not in this page's sample.");
    return { ...heldPages[at], previous: heldPages[at - 1]?.about.part ?? null, next: heldPages[at + 1]?.about.part ?? null };
  },
  find: (id) => heldPages.find((page) => page.about.id === id)?.about.part ?? null,
  async save(query, format) {
    const cells = (line) => settings.columns.map(([key]) => (key === "provenance" ? settings.provenance : line[key]));
    const rows = [settings.columns.map(([, title]) => title), ...matching(query).map(cells)];
    download(await (format === "csv" ? csvFile : xlsxFile)(rows), `lines${$("#sampled") ? "-sample" : ""}.${format}`);
  },
};
