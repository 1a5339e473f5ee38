// Writes rows as CSV or as a workbook, where there is no server to do it. Text stays text.

function csvFile(rows) {
  // A spreadsheet would run text that starts like a formula, so an apostrophe goes first.
  const guarded = (text) => (/^'*([\t\r]|\s*[=+\-@＝＋－＠])/.test(text) && !/^-\d+([.,]\d+)?$/.test(text) ? `'${text}` : text);
  const cell = (value) => (typeof value === "number" ? value : `"${guarded(value ?? "").replaceAll('"', '""')}"`);
  return new Blob(["\ufeff", ...rows.map((cells) => `${cells.map(cell).join(",")}\r\n`)], { type: "text/csv" });
}

const CRC_TABLE = Int32Array.from({ length: 256 }, (_, n) => {
  for (let bit = 0; bit < 8; bit++) n = n & 1 ? 0xedb88320 ^ (n >>> 1) : n >>> 1;
  return n;
});

/** Little-endian numbers of `size` bytes each. */
const packed = (size, ...numbers) => Uint8Array.from(
  numbers.flatMap((number) => Array.from({ length: size }, (_, n) => number >>> (8 * n))));

async function zipFile(files) {
  const entries = [], directory = [];
  for (const [name, pieces] of Object.entries(files)) {
    const blob = new Blob(pieces), bytes = new Uint8Array(await blob.arrayBuffer());
    const data = await new Response(blob.stream().pipeThrough(new CompressionStream("deflate-raw"))).blob();
    const crc = ~bytes.reduce((sum, byte) => CRC_TABLE[(sum ^ byte) & 255] ^ (sum >>> 8), -1);
    const header = [packed(2, 20, 0, 8, 0, 33), packed(4, crc, data.size, bytes.length), packed(2, name.length, 0)];
    directory.push("PK\x01\x02", packed(2, 20), ...header, packed(2, 0, 0, 0), packed(4, 0, new Blob(entries).size), name);
    entries.push("PK\x03\x04", ...header, name, data);
  }
  const count = Object.keys(files).length, sizes = packed(4, new Blob(directory).size, new Blob(entries).size);
  return new Blob([...entries, ...directory, "PK\x05\x06", packed(2, 0, 0, count, count), sizes, packed(2, 0)]);
}

function xlsxFile(rows) {
  const site = "http://schemas.openxmlformats.org", main = `xmlns="${site}/spreadsheetml/2006/main"`;
  const office = `${site}/officeDocument/2006/relationships`, type = "application/vnd.openxmlformats-";
  const escaped = (text) => text.slice(0, 32000).replace(/[&<>]/g, (mark) => `&#${mark.charCodeAt()};`)
    .replace(/[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[\da-f]{4}_)/gi, (mark) => `_x${mark.charCodeAt().toString(16).padStart(4, "0")}_`);
  const cell = (value) => (typeof value === "number" ? `<c><v>${value}</v></c>`
    : value ? `<c t="inlineStr"><is><t xml:space="preserve">${escaped(value)}</t></is></c>` : "<c/>");
  const relation = (kind, target) => [`<Relationships xmlns="${site}/package/2006/relationships">`,
    `<Relationship Id="rId1" Type="${office}/${kind}" Target="${target}"/></Relationships>`];
  const width = (column, size) => `<col min="${column}" max="${column}" width="${size}" customWidth="1"/>`;
  return zipFile({
    "[Content_Types].xml": [`<Types xmlns="${site}/package/2006/content-types">`,
      `<Default Extension="rels" ContentType="${type}package.relationships+xml"/>`,
      `<Override PartName="/xl/workbook.xml" ContentType="${type}officedocument.spreadsheetml.sheet.main+xml"/>`,
      `<Override PartName="/xl/worksheets/sheet1.xml" ContentType="${type}officedocument.spreadsheetml.worksheet+xml"/></Types>`],
    "_rels/.rels": relation("officeDocument", "xl/workbook.xml"),
    "xl/_rels/workbook.xml.rels": relation("worksheet", "worksheets/sheet1.xml"),
    "xl/workbook.xml": [`<workbook ${main} xmlns:r="${office}"><sheets><sheet name="Lines" sheetId="1" r:id="rId1"/></sheets></workbook>`],
    "xl/worksheets/sheet1.xml": [`<worksheet ${main}><cols>${width(1, 55)}${width(2, 24)}${width(3, 55)}</cols><sheetData>`,
      ...rows.map((cells) => `<row>${cells.map(cell).join("")}</row>`), "</sheetData></worksheet>"],
  });
}
