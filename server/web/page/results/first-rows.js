// A table's first rows as the server read them, so that a person can see a wrong header and pick the right one.
import { button, element } from "../dom.js";
import { readCounts } from "../forms/parse.js";
import { pickHeader } from "../state/table.js";
import { name } from "../words.js";
import { hint } from "./parts.js";

/** @import { Table } from "../state/table.js" */

const MOST_ROWS_OF_DATA = 4;

/**
 * @param {Table} table
 * @param {(edit: () => void) => void} change
 * @param {Refusal} [refusal] has the rows if the table could not be read at all. No row has a part then
 */
export function firstRows(table, change, refusal) {
  const reply = refusal?.first_rows || !table.seen.dialect ? undefined : table.seen.reply;
  const all = refusal?.first_rows ?? reply?.first_rows ?? [];
  if (all.length === 0) return null;
  const headerLine = reply?.table.header_line ?? 0;
  const skipped = /^[\d\s,;]*$/.test(table.settings.skip) ? readCounts(table.settings.skip, "/skip") : [];
  const rows = reply ? all.slice(0, all.findIndex(({ line }) => line >= headerLine) + 1 + MOST_ROWS_OF_DATA) : all;
  const width = Math.max(...rows.map(({ cells }) => cells.length));

  /** @type {(label: string, header: boolean, line: number) => HTMLElement} */
  function pick(label, header, line) {
    const skip = rows.flatMap((row) => (row.line < line ? [row.line] : [])).join(", ");
    return button(label, () => change(() => pickHeader(table, { header: String(header), skip })), {
      className: "link",
    });
  }

  /** @param {(typeof rows)[number]} row */
  function rowOf({ line, cells }) {
    const isSkipped = line < headerLine || skipped.includes(line);
    const role = line === headerLine ? "Names" : isSkipped ? "Skipped" : reply ? "Data" : "";
    const choice = role === "Names" ? pick("Use as data", false, line) : pick("Use as names", true, line);
    choice.ariaLabel = `${choice.textContent}: line ${line}`;
    return element(
      "tr",
      { className: role.toLowerCase() },
      element(
        "th",
        { scope: "row" },
        element("span", { className: "line" }, String(line)),
        element("span", { className: "part" }, role),
      ),
      ...Array.from({ length: width }, (_, index) => element("td", {}, name(cells[index] ?? ""))),
      element("td", { className: "right" }, choice),
    );
  }

  return element(
    "div",
    { className: "first-rows" },
    element(
      "div",
      { className: "scroll", tabIndex: 0, role: "group", ariaLabel: "The first rows" },
      element("table", {}, element("tbody", {}, ...rows.map(rowOf))),
    ),
    reply && headerLine === 0 && hint("No row names the columns, so they are x1, x2 and so on."),
  );
}
