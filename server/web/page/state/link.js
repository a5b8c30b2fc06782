// A state as the query of an address, and back. A link holds the source in use alone, so it shares nothing unseen.
import { baselineOf, liveGroups, nameOf, newGroups } from "./groups.js";
import { tableOf } from "./state.js";
import { newTable, pastedTable } from "./table.js";

/** @import { GroupList } from "./groups.js" */
/** @import { State, Values } from "./state.js" */
/** @import { Table } from "./table.js" */

/** @typedef {[name: string, value: string][]} Entries */
/** @typedef {"inputs" | "counts" | "settings"} Holds how much of a result's data is in its link */

const MAX_DATA_LENGTH = 6000;

/**
 * @param {GroupList} list
 * @returns {Entries}
 */
function groupEntries(list) {
  const [rows, chosen] = [liveGroups(list), baselineOf(list)];
  const planned = rows.some(({ share }) => share);
  /** @type {Entries} */
  const entries = [];
  for (const row of rows) {
    entries.push(["group", nameOf(row)], ["successes", row.successes], ["trials", row.trials]);
    if (planned) entries.push(["share", row.share]);
  }
  return [...entries, ["baseline", chosen ? nameOf(chosen) : ""]];
}

/** @param {URLSearchParams} link */
function groupsIn(link) {
  const [successes, trials, shares] = ["successes", "trials", "share"].map((name) => link.getAll(name));
  const rows = link
    .getAll("group")
    .map((name, row) => ({ name, successes: successes[row], trials: trials[row], share: shares[row] }));
  return newGroups(rows, link.get("baseline") ?? undefined);
}

/**
 * @param {string} source
 * @param {Table} table
 * @returns {Entries} a paste's text, or a file's name, and the settings
 */
function tableEntries(source, { name, body, settings }) {
  const text = source === "file" ? name : String(body);
  /** @type {Entries} Empty, not absent: absent would open on the worked example, as though that were the data. */
  const entries = [[source, text.length > MAX_DATA_LENGTH ? "" : text]];
  for (const [field, value] of Object.entries(settings)) {
    for (const item of [value].flat()) if (item) entries.push([field, item]);
  }
  return entries;
}

/**
 * @param {URLSearchParams} link
 * @param {string} source
 */
function tableIn(link, source) {
  const text = link.get(source) ?? "";
  const table = source === "file" ? newTable(text) : pastedTable(text);
  for (const [field, blank] of Object.entries(table.settings)) {
    Object.assign(table.settings, { [field]: Array.isArray(blank) ? link.getAll(field) : (link.get(field) ?? "") });
  }
  return table;
}

/**
 * @param {State} state
 * @param {State} initial
 */
function queryOf(state, initial) {
  const { source, groups } = state;
  const table = tableOf(state);
  const query = new URLSearchParams([
    ...(source === initial.source ? [] : [["source", source]]),
    ...Object.entries(state.typed[source] ?? {}),
    ...(groups && source === "counts" ? groupEntries(groups) : []),
    ...(table ? tableEntries(source, table) : []),
    ...Object.entries(state.settings).filter(([field, value]) => value !== initial.settings[field]),
  ]);
  return String(query);
}

/**
 * @param {State} state
 * @param {State} initial
 * @param {State} [equivalent] stands in, unless the state has a table that fits
 * @returns {{query: string, holds: Holds}}
 */
export function linkOf(state, initial, equivalent) {
  const table = tableOf(state);
  if (!table) return { query: queryOf(equivalent ?? state, initial), holds: "inputs" };
  const query = queryOf(state, initial);
  if (state.source !== "file" && String(table.body).length <= MAX_DATA_LENGTH) return { query, holds: "inputs" };
  const counts = equivalent && queryOf(equivalent, initial);
  return counts && counts.length <= MAX_DATA_LENGTH ? { query: counts, holds: "counts" } : { query, holds: "settings" };
}

/**
 * @param {Values} defaults
 * @param {URLSearchParams} link
 */
function valuesIn(link, defaults) {
  return Object.fromEntries(Object.entries(defaults).map(([field, value]) => [field, link.get(field) ?? value]));
}

/**
 * Gives the state the link's settings and input. The inputs of the other sources stay.
 * @param {State} state
 * @param {State} initial
 * @param {URLSearchParams} link
 */
export function applyLink(state, initial, link) {
  const sources = [...Object.keys(initial.typed), ...Object.keys(initial.tables)];
  const source = sources.find((known) => known === link.get("source")) ?? initial.source;
  state.source = source;
  state.settings = valuesIn(link, initial.settings);
  if (source in initial.typed) state.typed[source] = valuesIn(link, initial.typed[source]);
  if (initial.groups && source === "counts") state.groups = link.has("group") ? groupsIn(link) : initial.groups;

  if (source in initial.tables)
    state.tables[source] = link.has(source) ? tableIn(link, source) : initial.tables[source];
}
