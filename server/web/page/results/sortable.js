// A table that sorts by any column, and downloads as CSV.
import { button, element } from "../dom.js";
import { asSpreadsheetCsv, download } from "./download.js";
import { inPortions } from "./parts.js";

/** @typedef {string | number | null | undefined} Value */

/**
 * @template Row
 * @typedef {object} SortableColumn
 * @property {string} heading
 * @property {(row: Row) => import("../dom.js").Child[]} cell
 * @property {Record<string, (row: Row) => Value>} values by their headings in the file. The column sorts by the first
 */

const FIRST_ROWS = 10;
const byText = new Intl.Collator("en", { numeric: true }).compare;

/**
 * Rows with no value come last, in either direction.
 * @param {Value} a
 * @param {Value} b
 * @param {number} direction 1 for ascending, or -1
 */
function compare(a, b, direction) {
  if (a == null || b == null) return Number(a == null) - Number(b == null);
  return direction * (typeof a === "number" && typeof b === "number" ? a - b : byText(String(a), String(b)));
}

/**
 * @template Row
 * @param {string} label
 * @param {Row[]} allRows in their first order
 * @param {SortableColumn<Row>[]} columns the first names the row
 */
export function sortableTable(label, allRows, columns) {
  const rows = [...allRows];
  const body = element("tbody");
  const align = (/** @type {number} */ index) => (index > 0 ? "right" : "");
  /** @param {Row} row */
  function rowOf(row) {
    const cells = columns.map(({ cell }, index) =>
      index > 0 ? element("td", { className: "right" }, ...cell(row)) : element("th", { scope: "row" }, ...cell(row)),
    );
    return element("tr", {}, ...cells);
  }
  const portions = inPortions(rows.length, FIRST_ROWS, (count) =>
    body.replaceChildren(...rows.slice(0, count).map(rowOf)),
  );

  /** @param {number} index of a column. Names ascend at first, and figures descend */
  function sortBy(index) {
    const order = headings[index].ariaSort;
    const ascends = order ? order === "descending" : index === 0;
    const [value] = Object.values(columns[index].values);
    rows.sort((a, b) => compare(value(a), value(b), ascends ? 1 : -1));
    for (const heading of headings) heading.ariaSort = null;
    headings[index].ariaSort = ascends ? "ascending" : "descending";
    portions.redraw();
  }
  const headings = columns.map(({ heading }, index) =>
    element(
      "th",
      { scope: "col", className: align(index) },
      button(heading, () => sortBy(index), { className: "sort" }),
    ),
  );

  function save() {
    const fields = columns.flatMap(({ values }) => Object.entries(values));
    const lines = [fields.map(([heading]) => heading), ...rows.map((row) => fields.map(([, value]) => value(row)))];
    download(`${label.toLowerCase()}.csv`, asSpreadsheetCsv(lines));
  }

  return element(
    "div",
    { className: "sortable" },
    element(
      "div",
      { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label },
      element("table", {}, element("thead", {}, element("tr", {}, ...headings)), body),
    ),
    element("div", { className: "foot" }, portions.note, button("Download as CSV", save)),
  );
}
