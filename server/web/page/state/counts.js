// Counts that stand in for a table, in a link or after a reload, with what the table's rows had to say besides.
import { liveGroups, nameOf } from "./groups.js";
import { tableOf } from "./state.js";

/** @import { Counts, State } from "./state.js" */

/**
 * @typedef {object} Origin
 * @property {string} counts as `countsText` gave them. Once they are edited, the rest no longer applies
 * @property {string[]} warnings the codes of those that counts alone would not raise
 * @property {number} rowsLeftOut
 */

export const WARNINGS_OF_ROWS = [
  "missing_values",
  "label_not_found",
  "merged_labels",
  "not_independent",
  "drift",
  "overdispersed",
];

/** @param {Counts} state */
export function countsText({ typed, groups }) {
  return JSON.stringify(
    groups ? liveGroups(groups).map((row) => [nameOf(row), row.successes, row.trials]) : typed?.counts,
  );
}

/**
 * @param {Counts} typedInput the counts of the reply
 * @param {Reply} reply about a table
 * @returns {Counts}
 */
export function countsOfTable(typedInput, { warnings, table }) {
  const origin = {
    counts: countsText(typedInput),
    warnings: warnings.map(({ code }) => code).filter((code) => WARNINGS_OF_ROWS.includes(code)),
    rowsLeftOut: table ? table.rows - table.filtered - table.rows_used : 0,
  };
  return { ...typedInput, source: "counts", origin };
}

/** @param {State} state */
export function originOf(state) {
  return state.source === "counts" && state.origin?.counts === countsText(state) ? state.origin : undefined;
}

/**
 * The state to answer: this one, or where a reload has lost its files, their counts.
 * @param {State} state
 * @returns {State}
 */
export function answerable(state) {
  const table = tableOf(state);
  return table?.isAwaited && table.counts ? { ...state, ...table.counts } : state;
}
