// The parts that results are made of.
import { element } from "./dom.js";
import { formatCount } from "./format.js";

/** @typedef {import("./dom.js").Child} Child */

const MAX_TABLE_ROWS = 500;

/**
 * A name from the user's data, kept from reordering the text around it.
 * @param {string} text
 */
export function name(text) {
  return element("bdi", {}, text);
}

/** @param {string} text */
export function strong(text) {
  return element("strong", {}, text);
}

/** @param {...Child} text */
export function hint(...text) {
  return element("p", { className: "hint" }, ...text);
}

/** @param {string | undefined} code of an error or a warning */
export function codeLink(code) {
  return code && element("a", { href: `docs#${code}` }, element("code", {}, code));
}

/** @param {string} message in which the names of fields stand between backticks */
function withFieldNames(message) {
  return message.split(/`(\w+)`/).map((part, index) => (index % 2 ? element("code", {}, part) : part));
}

/**
 * The answer in one sentence, the figures behind it, and the reply's warnings.
 * @param {Child[]} sentence
 * @param {([label: string, value: string] | null | undefined | false)[]} figures
 * @param {Reply} reply
 */
export function summary(sentence, figures, { warnings }) {
  const terms = figures.map(
    (pair) => pair && element("div", {}, element("dt", {}, pair[0]), element("dd", {}, pair[1])),
  );
  const notes = warnings.map(({ code, message }) => element("li", {}, ...withFieldNames(message), " ", codeLink(code)));
  return element(
    "section",
    { className: "card summary" },
    element("p", { className: "headline" }, ...sentence),
    terms.some(Boolean) && element("dl", {}, ...terms),
    notes.length > 0 && element("ul", { className: "warnings", ariaLabel: "Warnings" }, ...notes),
  );
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function card(title, ...content) {
  return element("section", { className: "card" }, element("h2", {}, title), ...content);
}

/**
 * @template Row
 * @param {string} label
 * @param {Row[]} rows
 * @param {Record<string, ((row: Row) => Child) | false>} columns by heading; the first names the row
 */
export function table(label, rows, columns) {
  const [first, ...rest] = Object.entries(columns).flatMap(([heading, cell]) => (cell ? [{ heading, cell }] : []));
  const head = element(
    "tr",
    {},
    element("th", { scope: "col" }, first.heading),
    ...rest.map(({ heading }) => element("th", { scope: "col", className: "right" }, heading)),
  );
  const body = rows.slice(0, MAX_TABLE_ROWS).map((row) => {
    const cells = rest.map(({ cell }) => element("td", { className: "right" }, cell(row)));
    return element("tr", {}, element("th", { scope: "row" }, first.cell(row)), ...cells);
  });
  return element(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label },
    element("table", {}, element("thead", {}, head), element("tbody", {}, ...body)),
    rows.length > body.length &&
      hint(`The first ${body.length} of ${formatCount(rows.length)}. The reply has them all.`),
  );
}

/**
 * A plot's figures as text, folded away.
 * @param {...Child} content
 */
export function figuresAsText(...content) {
  return element("details", {}, element("summary", {}, "Figures as a table"), ...content);
}
