// A table as the body of a request. The page reads no file itself: that is the server's job.
import { Prompt } from "../api.js";
import { pasteUpload } from "./paste.js";

/** @import { Upload } from "../api.js" */
/** @import { Table } from "../state/table.js" */

/** @type {[name: RegExp, type: string][]} any other file is sent as CSV */
const FILE_TYPES = [
  [/\.(jsonl|ndjson)(\.gz)?$/i, "application/x-ndjson"],
  [/\.json(\.gz)?$/i, "application/json"],
  [/\.tsv(\.gz)?$/i, "text/tab-separated-values"],
];
/** Whatever a file is called: a record fills its first line, and another follows. */
const LINES_OF_RECORDS = /^\s*\{".*\}\s*\n\{"/;
const WORKBOOK = /\.(xls[xmb]?|ods|numbers)$/i;

/** Enough of a file for its first lines. */
const HEAD_BYTES = 1 << 18;

/**
 * The type that a browser gives a file depends on the programs that are installed.
 * @param {File} file
 */
async function withItsType(file) {
  /** @type {(title: string, detail: string) => never} */
  const ask = (title, detail) => {
    throw new Prompt({ title, detail, pointer: "/data" });
  };
  if (WORKBOOK.test(file.name))
    ask("Save it as CSV", `${file.name} is a workbook. Save its sheet as CSV and drop that here, or paste its cells.`);
  const head = await file
    .slice(0, HEAD_BYTES)
    .text()
    .catch(() => ask("Choose the file again", `${file.name} has changed or moved since you chose it.`));
  if (file.size === 0) ask("The file is empty", `There is nothing in ${file.name}. Choose another.`);
  const typeByName = FILE_TYPES.find(([pattern]) => pattern.test(file.name))?.[1] ?? "text/csv";
  return new File([file], file.name, { type: LINES_OF_RECORDS.test(head) ? "application/x-ndjson" : typeByName });
}

/**
 * @param {File[]} chosen
 * @returns {Promise<Upload>}
 */
async function filesUpload(chosen) {
  const files = await Promise.all(chosen.map(withItsType));
  if (files.length > 1) return { body: files, headers: {} };
  const [{ name, type }] = files;
  return { body: files, headers: { "Content-Type": type, ...(/\.gz$/i.test(name) && { "Content-Encoding": "gzip" }) } };
}

/**
 * @param {string} source
 * @param {Table} table
 */
export async function uploadOf(source, { name, body, settings }) {
  if (typeof body !== "string") return filesUpload(body);
  if (body.trim()) return pasteUpload(body, settings.delimiter);
  if (source !== "file")
    throw new Prompt({ title: "Paste your data", detail: "Copy the cells from a spreadsheet, or type them." });
  if (!name) throw new Prompt({ title: "Drop a file", detail: "Anywhere on this page. It goes to this server alone." });
  const detail = `Neither a link nor a reload can keep a file. Choose ${name} again, and its settings will apply.`;
  throw new Prompt({ title: "Choose the file again", detail });
}
