// A table as the body of a request. The page reads no table itself: that is the server's job.
import { Prompt } from "../api.js";

/** @import { Upload } from "../api.js" */
/** @import { Table } from "../state/table.js" */

/** @type {[name: RegExp, type: string][]} any other file is sent as CSV */
const FILE_TYPES = [
  [/\.(jsonl|ndjson)$/i, "application/x-ndjson"],
  [/\.json$/i, "application/json"],
  [/\.tsv$/i, "text/tab-separated-values"],
];
/** Whatever a file is called: a record fills its first line, and another follows. */
const LINES_OF_RECORDS = /^\s*\{".*\}\s*\n\{"/;
const WORKBOOK = /\.(xls[xmb]?|ods|numbers)$/i;

/** Enough of a file for its first lines. */
export const HEAD_BYTES = 1 << 18;

const IN_BRACKETS = /^(?:\[|c?\()(.*)[\])]$/s;
const RUN_OF_DIGITS = /^[01]{4}[01\s]*$/;

/**
 * Outcomes that stand side by side: 1 0 1, or 1,,0, or c(1, 0), or 11010 01101.
 * @param {string} text
 * @returns {string[] | undefined} nothing where its lines are rows
 */
function listIn(text) {
  const list = text.replace(IN_BRACKETS, "$1").trim();
  if (RUN_OF_DIGITS.test(list) || /^[01]+$/.test(list)) return [...list.replace(/\s/g, "")];
  if (list === text && text.includes("\n")) return undefined;
  return list.split(/\s*[,;]\s*| *\t *|\s+/).map((cell) => cell.replace(/^'(.*)'$/, "$1"));
}

/**
 * A paste in the shape that a file would have. A list becomes a column. A column's blank cells are pasted as empty
 * lines, which in a file are not rows, so they are written as "".
 * @param {string} pasted
 */
export function asCsv(pasted) {
  const text = listIn(pasted.trim())?.join("\n") ?? pasted;
  if (/[,;\t|]/.test(text)) return text;
  return text.trim().replace(/^ *$/gm, '""');
}

/**
 * @param {string} text
 * @returns {Upload}
 */
function pasteUpload(text) {
  if (/^\s*\{/.test(text)) return { body: text, headers: { "Content-Type": "application/x-ndjson" } };
  if (/^\s*\[\s*[{[]/.test(text)) return { body: text, headers: { "Content-Type": "application/json" } };
  const lacksHeader = listIn(text.trim()) !== undefined || /^[01\s]*$/.test(text);
  return { body: asCsv(text), headers: { "Content-Type": "text/csv" }, lacksHeader };
}

/**
 * @param {File} file
 * @returns {Promise<Upload>}
 */
async function fileUpload(file) {
  if (WORKBOOK.test(file.name)) {
    const detail = "This is a workbook. Save its sheet as CSV and drop that here, or copy the cells and paste them.";
    throw new Prompt({ title: "Save it as CSV", detail, pointer: "/data" });
  }
  const head = await file
    .slice(0, HEAD_BYTES)
    .text()
    .catch(() => {
      const detail = `${file.name} has changed or moved since you chose it. Its settings are kept.`;
      throw new Prompt({ title: "Choose the file again", detail, pointer: "/data" });
    });
  if (file.size === 0) throw new Prompt({ title: "The file is empty", detail: "Choose another.", pointer: "/data" });
  const plainName = file.name.replace(/\.gz$/i, "");
  const typeByName = FILE_TYPES.find(([pattern]) => pattern.test(plainName))?.[1] ?? "text/csv";
  const type = LINES_OF_RECORDS.test(head) ? "application/x-ndjson" : typeByName;
  return {
    body: file,
    headers: { "Content-Type": type, ...(plainName !== file.name && { "Content-Encoding": "gzip" }) },
  };
}

/**
 * @param {string} source
 * @param {Table} table
 */
export async function uploadOf(source, { name, body }) {
  if (body instanceof File) return fileUpload(body);
  if (body.trim()) return pasteUpload(body);
  if (source !== "file")
    throw new Prompt({ title: "Paste your data", detail: "Copy the cells from a spreadsheet, or type them." });
  if (!name) throw new Prompt({ title: "Drop a file", detail: "Anywhere on this page. It goes to this server alone." });
  const detail = `Neither a link nor a reload can keep a file. Choose ${name} again, and its settings will apply.`;
  throw new Prompt({ title: "Choose the file again", detail });
}
