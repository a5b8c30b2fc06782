// A state as the query of an address, and back. A link holds the source in use alone, so it shares nothing unseen.
import { countsText, originOf, WARNINGS_OF_ROWS } from "./counts.js";
import { baselineOf, liveGroups, nameOf, newGroups } from "./groups.js";
import { tableOf } from "./state.js";
import { MAPS, newTable, pastedTable } from "./table.js";

/** @import { GroupList } from "./groups.js" */
/** @import { State, Values } from "./state.js" */
/** @import { Entries, Table } from "./table.js" */

/** @typedef {"inputs" | "columns" | "counts" | "settings"} Holds how much of a result's data is in its link */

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
  if (list.baseline === "automatic") return entries;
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
 * @param {State} state
 * @returns {Entries}
 */
function originEntries(state) {
  const origin = originOf(state);
  if (!origin) return [];
  /** @type {Entries} */
  const entries = origin.warnings.map((code) => ["warning", code]);
  return origin.rowsLeftOut > 0 ? [...entries, ["left_out", String(origin.rowsLeftOut)]] : entries;
}

/**
 * @param {Table} table
 * @returns {Entries} an entry of a map is written as in `where[country]=DE`
 */
function settingEntries({ settings }) {
  /** @type {Entries} */
  const entries = [];
  for (const [field, value] of Object.entries(settings)) {
    if (typeof value === "string" && value) entries.push([field, value]);
    if (typeof value === "string") continue;
    for (const item of value)
      entries.push(typeof item === "string" ? [field, item] : [`${field}[${item[0]}]`, item[1]]);
  }
  return entries;
}

/**
 * @param {URLSearchParams} link which may also have `where=country:DE`, as the API may
 * @param {string} field
 */
function mapIn(link, field) {
  return [...link].flatMap(([key, value]) => {
    if (key === field) return [value.split(/:(.*)/s, 2)];
    return key.startsWith(`${field}[`) ? [[key.slice(field.length + 1, -1), value]] : [];
  });
}

/**
 * @param {URLSearchParams} link
 * @param {string} source
 */
function tableIn(link, source) {
  const text = link.get(source) ?? "";
  const table = source === "file" ? newTable(text) : pastedTable(text);
  for (const [field, blank] of Object.entries(table.settings)) {
    const list = MAPS.includes(field) ? mapIn(link, field) : link.getAll(field);
    Object.assign(table.settings, { [field]: Array.isArray(blank) ? list : (link.get(field) ?? "") });
  }
  return { ...table, isAwaited: !table.body };
}

/**
 * @param {State} state
 * @param {State} initial
 * @param {string} [paste] what to carry of a pasted table. Were it absent, the link would open on the worked example
 */
function queryOf(state, initial, paste = "") {
  const { source, groups } = state;
  const table = tableOf(state);
  const query = new URLSearchParams([
    ...(source === initial.source ? [] : [["source", source]]),
    ...Object.entries(state.typed[source] ?? {}),
    ...(groups && source === "counts" ? groupEntries(groups) : []),
    ...originEntries(state),
    ...(table ? [[source, source === "file" ? table.name : paste], ...settingEntries(table)] : []),
    ...Object.entries(state.settings).filter(([field, value]) => value !== initial.settings[field]),
  ]);
  return String(query);
}

/**
 * @param {State} state
 * @param {State} initial
 * @param {Partial<State>} [standIn] gives the same answer, unless the state has a paste that fits
 * @param {string} [paste] the pasted table, with no more than its answer needs
 * @returns {{query: string, holds: Holds}}
 */
export function linkOf(state, initial, standIn, paste) {
  const table = tableOf(state);
  const equivalent = queryOf({ ...state, ...standIn }, initial);
  if (!table) return { query: equivalent, holds: "inputs" };
  if (paste && paste.length <= MAX_DATA_LENGTH)
    return { query: queryOf(state, initial, paste), holds: paste === table.body ? "inputs" : "columns" };
  if (standIn && equivalent.length <= MAX_DATA_LENGTH) return { query: equivalent, holds: "counts" };
  return { query: queryOf(state, initial), holds: "settings" };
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
  if (source === "counts") {
    const warnings = WARNINGS_OF_ROWS.filter((code) => link.getAll("warning").includes(code));
    state.origin = { counts: countsText(state), warnings, rowsLeftOut: Number(link.get("left_out")) || 0 };
  }
  if (source in initial.tables)
    state.tables[source] = link.has(source) ? tableIn(link, source) : initial.tables[source];
}
