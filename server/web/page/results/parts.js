// The parts that results are made of.
import { element } from "../dom.js";
import { formatCount } from "../format.js";

/** @import { Child } from "../dom.js" */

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
export function manualLink(code) {
  return code && element("a", { href: `docs#${code}` }, "More in the manual");
}

/**
 * A sentence with elements in it: say`${name(group)} is ahead`.
 * @param {TemplateStringsArray} texts
 * @param {...(Child | Child[])} parts
 * @returns {Child[]}
 */
export function say(texts, ...parts) {
  return texts.flatMap((text, index) => [text, parts[index]].flat());
}

/**
 * Where an interval puts the truth. One side of a one-sided interval says nothing.
 * @param {{from: string, to: string}} bounds
 * @param {Schemas["Alternative"]} alternative
 */
export function boundsText({ from, to }, alternative) {
  return {
    "two-sided": say`between ${strong(from)} and ${strong(to)}`,
    greater: say`at least ${strong(from)}`,
    less: say`at most ${strong(to)}`,
  }[alternative];
}

/** @typedef {[label: string, value: Child] | null | undefined | false} Fact */

/**
 * @param {string} className
 * @param {Fact[]} facts
 */
export function factList(className, facts) {
  const terms = facts.map((fact) => fact && element("div", {}, element("dt", {}, fact[0]), element("dd", {}, fact[1])));
  return terms.some(Boolean) && element("dl", { className }, ...terms);
}

/**
 * The answer in one sentence, how sure it is, and then whatever belongs beside it.
 * @param {Child[]} headline
 * @param {Child[]} support
 * @param {...Child} rest
 */
export function summary(headline, support, ...rest) {
  return element(
    "section",
    { className: "card summary" },
    element("p", { className: "headline" }, ...headline),
    support.length > 0 && element("p", { className: "support" }, ...support),
    ...rest,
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
 * Detail, folded away.
 * @param {string} title
 * @param {...Child} content
 */
export function folded(title, ...content) {
  return element("details", {}, element("summary", {}, title), ...content);
}
