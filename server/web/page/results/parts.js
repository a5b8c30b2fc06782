// The parts that results are made of.
import { button, element } from "../dom.js";
import { formatCount } from "../format.js";

/** @import { Child } from "../dom.js" */

const FIRST_TABLE_ROWS = 250;
const FIRST_CARDS = 5;

/** @param {...Child} text */
export function hint(...text) {
  return element("p", { className: "hint" }, ...text);
}

/** @param {string | undefined} code of an error or a warning */
export function manualLink(code) {
  return code && element("a", { href: `docs#${code}` }, "More in the manual");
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
 * @param {import("../verdicts/common.js").Verdict} verdict
 * @param {...Child} rest
 */
export function summary({ headline, support, basis = [] }, ...rest) {
  return element(
    "section",
    { className: "card summary" },
    element("p", { className: "headline" }, ...headline),
    support.length > 0 && element("p", { className: "support" }, ...support),
    basis.length > 0 && element("p", { className: "basis" }, ...basis),
    ...rest,
  );
}

/**
 * Draws the first items of a long list. Its note says so, and offers more.
 * @param {number} total
 * @param {number} first
 * @param {(count: number) => void} draw
 */
export function inPortions(total, first, draw) {
  let count = total <= 1.2 * first ? total : first;
  const text = element("span", { ariaLive: "polite" });
  const more = button("", () => show(next()), { className: "link" });
  const note = element("p", { className: "hint", hidden: count === total }, text, " ", more);
  const next = () => Math.min(total, count + 20 * first);
  /** @param {number} shown */
  function show(shown) {
    count = shown;
    text.textContent = `${count < total ? `The first ${formatCount(count)} of` : "All"} ${formatCount(total)}.`;
    more.textContent = next() < total ? "Show more" : "Show all";
    more.hidden = count === total;
    draw(count);
  }
  show(count);
  return { note, redraw: () => draw(count) };
}

/**
 * @param {string} title
 * @param {...Child} content
 */
export function card(title, ...content) {
  return element("section", { className: "card" }, element("h2", {}, title), ...content);
}

/**
 * A card for each of some items, which are made only as they are asked for.
 * @template Item
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} cardOf
 */
export function cardsOf(items, cardOf) {
  if (items.length === 0) return null;
  const cards = element("div", { className: "cards" });
  const { note } = inPortions(items.length, FIRST_CARDS, (count) =>
    cards.append(...items.slice(cards.childElementCount, count).map(cardOf)),
  );
  return element("div", { className: "cards" }, cards, note);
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
  /** @param {Row} row */
  function rowOf(row) {
    const cells = rest.map(({ cell }) => element("td", { className: "right" }, cell(row)));
    return element("tr", {}, element("th", { scope: "row" }, first.cell(row)), ...cells);
  }
  const body = element("tbody");
  const { note } = inPortions(rows.length, FIRST_TABLE_ROWS, (count) =>
    body.replaceChildren(...rows.slice(0, count).map(rowOf)),
  );
  return element(
    "div",
    { className: "scroll", tabIndex: 0, role: "group", ariaLabel: label },
    element("table", {}, element("thead", {}, head), body),
    note,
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
