// Figures as a CSV file for a spreadsheet.

/**
 * What a spreadsheet would not keep as text: a formula, a number, a date or a truth value, such as =1+1, 007, 1-2,
 * SEPT2 or TRUE. That is all that starts with no letter, and some that does.
 */
const NOT_KEPT_AS_TEXT = /^\P{L}|^(true|false)$|^(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*[\s./-]*\d/iu;

/**
 * An apostrophe before a text keeps it so. The quotes keep it whole where a spreadsheet splits by semicolons.
 * @param {string | number | null | undefined} value
 */
function cellOf(value) {
  if (typeof value !== "string") return String(value ?? "");
  return `"${NOT_KEPT_AS_TEXT.test(value) ? "'" : ""}${value.replaceAll('"', '""')}"`;
}

/**
 * With a byte order mark, by which Excel knows UTF-8.
 * @param {(string | number | null | undefined)[][]} rows
 */
export function asSpreadsheetCsv(rows) {
  return `\ufeff${rows.map((row) => `${row.map(cellOf).join(",")}\r\n`).join("")}`;
}

/**
 * @param {string} fileName
 * @param {string} text
 */
export function download(fileName, text) {
  const href = URL.createObjectURL(new Blob([text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
  URL.revokeObjectURL(href);
}
