// Questions above an answer, where a table reads without fault but its columns suggest that more was meant.
import { button, element } from "../dom.js";
import { formatCountOf, quoted } from "../format.js";
import { freeColumns, outcomeColumn } from "../state/table.js";

/** @import { Table } from "../state/table.js" */

/** @typedef {{text: string, label: string, edit: () => void} | undefined} Offer */

/** As R, pandas, SQL and a pivot table name a column of frequencies. */
const TALLY_NAME = /^(n|freq|frequency|counts?|count\(.*\)|count of .*)$/i;

/**
 * @param {Table} table
 * @returns {Offer}
 */
export function frequencyOffer(table) {
  const { settings, seen } = table;
  if (settings.frequency || settings.trials_column || settings.weight || seen.columns.length < 2) return undefined;
  const named = [...settings.exclude, ...settings.factors, ...settings.strata];
  const name = freeColumns(table).find((column) => TALLY_NAME.test(column.name) && !named.includes(column.name))?.name;
  if (!name) return undefined;
  return {
    text: `Each row counted once. Does ${quoted(name)} say how often it occurred?`,
    label: `Take ${quoted(name)} as the frequency`,
    edit: () => (settings.frequency = name),
  };
}

/**
 * @param {Table} table
 * @returns {Offer}
 */
export function ticksOffer(table) {
  const { settings } = table;
  const column = outcomeColumn(table);
  if (settings.missing || settings.trials_column || !column?.missing || column.labels.length !== 1) return undefined;
  return {
    text: `${quoted(column.name)} has only ${quoted(column.labels[0].label)} and ${formatCountOf(column.missing, "blank")}. Is it a column of ticks?`,
    label: "Count blanks as failures",
    edit: () => (settings.missing = "failure"),
  };
}

/**
 * @param {Table} table
 * @returns {Offer}
 */
export function timeOffer(table) {
  const { settings } = table;
  if (settings.time || settings.cluster || settings.weight || settings.strata.length > 0) return undefined;
  const name = freeColumns(table).find(({ kind, labels }) => kind === "time" && labels.length !== 1)?.name;
  if (!name) return undefined;
  return { text: `${quoted(name)} holds dates.`, label: "Show it over time", edit: () => (settings.time = name) };
}

/**
 * @param {Offer} offer
 * @param {(edit: () => void) => void} change
 */
export function offerLine(offer, change) {
  if (!offer) return null;
  const accept = button(offer.label, () => change(offer.edit), { className: "link" });
  return element("p", { className: "question" }, `${offer.text} `, accept);
}
