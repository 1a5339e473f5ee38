// Saves a chart as SVG or PNG, with its title and what made it.
const CHART_WIDTH = 680, CHART_MARGIN = 20;

function svgNode(tag, attributes, ...children) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) node.setAttribute(name, value);
  node.append(...children);
  return node;
}

function standalone(figure) {
  const chart = $("svg", figure).cloneNode(true), top = 72;
  const width = CHART_WIDTH + 2 * CHART_MARGIN, foot = top + Number(chart.getAttribute("height")) + 18;
  const narrowed = $$("header .warning").map((warning) => warning.textContent).join(" ");
  const filters = Object.entries(here().query).map((pair) => pair.join(": ")).join("; ");
  const remarks = [filters, narrowed, settings.provenance].flatMap((text) => text.match(/\S.{0,115}(?=\s|$)/g) ?? []);
  const height = foot + 13 * remarks.length;
  for (const link of $$("a", chart)) link.replaceWith(svgNode("g", {}, ...link.childNodes));
  const place = { x: CHART_MARGIN, y: top, width: CHART_WIDTH, overflow: "visible" };
  for (const [name, value] of Object.entries(place)) chart.setAttribute(name, value);
  const text = (y, size, fill, words) => svgNode("text", { x: CHART_MARGIN, y, "font-size": size, fill }, words);
  const note = [$("[data-note]", figure).dataset.note, $(".legend", figure)?.textContent].join(" ");
  const svg = svgNode("svg", { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": "Arial, sans-serif" },
    svgNode("rect", { width, height, fill: "#fff" }),
    text(32, 18, "#1d2a30", $("b", figure).textContent), text(52, 12, "#5a6970", note), chart,
    ...remarks.map((remark, n) => text(foot + 13 * n, 10, "#5a6970", remark)));
  // XML has no way to write most control characters.
  return new XMLSerializer().serializeToString(svg).replace(/[\0-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]/g, " ");
}

async function saveChart(figure, format) {
  const svg = standalone(figure), title = $("b", figure).textContent.toLowerCase();
  const name = `${(title.match(WORD) ?? ["chart"]).join("-").slice(0, 80)}.${format}`;
  if (format === "svg") return download(new Blob([svg], { type: "image/svg+xml" }), name);
  const image = element("img", { src: `data:image/svg+xml;charset=utf-8,${encodeURIComponent(svg)}` });
  await image.decode();
  const canvas = element("canvas", { width: 3 * image.width, height: 3 * image.height });
  canvas.getContext("2d").drawImage(image, 0, 0, canvas.width, canvas.height);
  canvas.toBlob((blob) => download(blob, name));
}

function startCharts() {
  $("main").addEventListener("click", ({ target }) => {
    if (target.dataset.chart) saveChart(target.closest("figure"), target.dataset.chart);
  });
}
