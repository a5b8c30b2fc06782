// A paste in the shape that a file would have. Spreadsheets part cells by tabs, and end every row with a line end.

/** @import { Upload } from "../api.js" */

const IN_BRACKETS = /^(?:\[|c?\()(.*)[\])]$/s;
const RUN_OF_DIGITS = /^[01]{4}[01\s]*$|^[01]{2,}$/;
const IN_QUOTES = /"(?:[^"]|"")*"/g;
export const OUTCOME_WORD = /^(?:[01](?:\.0+)?|yes|no|true|false)$/i;

/**
 * Outcomes that stand side by side: 1 0 1, or 1,,0, or c(1, 0), or 11010 01101.
 * @param {string} text
 * @returns {string[] | undefined} nothing where its lines are rows
 */
function listIn(text) {
  const inner = text.trim().match(IN_BRACKETS)?.[1].trim();
  const list = inner ?? text.replace(/^[ \n]+|[ \n]+$/g, "");
  if (RUN_OF_DIGITS.test(list)) return [...list.replace(/\s/g, "")];
  if (inner === undefined && list.includes("\n")) return undefined;
  const cells = list.split(/\s*[,;]\s*| *\t *|[ \n]+/).map((cell) => cell.replace(/^'(.*)'$/, "$1"));
  return cells.length > 1 || inner ? cells : undefined;
}

/**
 * Whether text with no tab is CSV, and not one column. A comma in prose has a space after it, and counts only where
 * every line has one.
 * @param {string} text
 */
function isSeparated(text) {
  const lines = text.replace(IN_QUOTES, '""').split("\n");
  const filled = lines.filter((line) => line.trim());
  const separated = filled.filter((line) => /[,;|](?! )/.test(line));
  return separated.length > filled.length / 2 || filled.every((line) => /[,;|]/.test(line));
}

/**
 * A blank cell is pasted as an empty line, which in a file is no row, so it is written as "".
 * @param {string[]} cells
 * @param {boolean} lacksHeader where that is known
 * @returns {Upload}
 */
function columnUpload(cells, lacksHeader) {
  const first = cells.findIndex((cell) => cell.trim());
  const isData = OUTCOME_WORD.test(cells[first]?.trim()) || (first > 0 && cells.lastIndexOf(cells[first]) > first);
  const written = cells.map((cell) => (cell.trim() ? cell : '""'));
  // Blanks above a heading are no rows.
  const rows = lacksHeader || isData ? written : written.fill("", 0, first);
  const dialect = { delimiter: "tab", header: lacksHeader || isData ? "false" : "" };
  return { body: `${rows.join("\n")}\n`, headers: { "Content-Type": "text/csv" }, dialect };
}

/**
 * @param {string} text
 * @param {string} [delimiter] if a person has chosen one
 * @returns {Upload}
 */
export function pasteUpload(text, delimiter = "") {
  if (/^\s*\{.*\}\s*\n\s*\{/.test(text)) return { body: text, headers: { "Content-Type": "application/x-ndjson" } };
  if (/^\s*(\{|\[\s*[{[])/.test(text)) return { body: text, headers: { "Content-Type": "application/json" } };
  const asItStands = { body: text, headers: { "Content-Type": "text/csv" } };
  if (delimiter && delimiter !== "tab") return asItStands;
  const list = listIn(text);
  if (list) return columnUpload(list, true);
  if (text.includes("\t"))
    return { ...asItStands, dialect: { delimiter: "tab", header: /^[01\s]*$/.test(text) ? "false" : "" } };
  if (!delimiter && isSeparated(text)) return asItStands;
  return columnUpload(text.replace(/\n$/, "").split("\n"), false);
}

/**
 * The paste with a dash for each cell of the columns that are not in use, and so with the same lines and columns.
 * @param {string} text
 * @param {ColumnsReply} reading
 * @param {string[]} used
 * @returns {string | undefined} nothing where those cells cannot be told from the rest
 */
export function withoutUnused(text, { table, columns, first_rows = [] }, used) {
  const isUsed = columns.map(({ name }) => used.includes(name));
  if (isUsed.every(Boolean)) return text;
  if (used.some((name) => name !== "_row" && !columns.some((column) => column.name === name))) return undefined;
  const mark = { comma: ",", semicolon: ";", tab: "\t", bar: "|", space: "" }[table.delimiter ?? "space"];
  const headerLine = table.header_line ?? 0;
  if (!mark || first_rows.some(({ line, cells }) => line >= headerLine && cells.length !== columns.length))
    return undefined;
  const cells = new RegExp(`( *${IN_QUOTES.source} *|[^${mark}\n]*)([${mark}\n]|$)`, "g");
  let [line, column, isHeading] = [1, 0, headerLine > 0];
  return text.replace(cells, (whole, /** @type {string} */ cell, end) => {
    const isKept = isHeading || isUsed[column] || !cell.trim();
    const dashes = cell.replace(/[^\n]+/g, "-");
    line += whole.split("\n").length - 1;
    column = end === mark ? column + 1 : 0;
    if (column === 0) isHeading = line <= headerLine;
    return isKept ? whole : (dashes === "-" ? dashes : `"${dashes}"`) + end;
  });
}
