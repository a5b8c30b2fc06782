// The one model of a view. Controls edit it; the form, the request, the address and the tab's memory all follow it.
import { replaced, settingOf } from "./table.js";

/** @import { GroupList } from "./groups.js" */
/** @import { Table, TableSettings } from "./table.js" */

/** @typedef {Record<string, string>} Values as they were typed, by the name of their field */

/**
 * Each source of data keeps its own input, so that a visit to another loses nothing.
 * @typedef {object} State
 * @property {string} source the one in use
 * @property {Values} settings those that hold for every source
 * @property {Record<string, Values>} typed by source
 * @property {Record<string, Table>} tables by source
 * @property {GroupList} [groups] the input of the source "counts", in a view of several groups
 * @property {import("./counts.js").Origin} [origin] of typed counts that came from a table
 */

/** @typedef {Partial<State>} Counts what makes a state one of typed counts */

/** @typedef {State & {groups: GroupList}} CompareState */

/**
 * A control's place in the state.
 * @template Value
 * @typedef {object} Binding
 * @property {string} field the API's name for it, by which a refusal finds the control
 * @property {() => Value} get
 * @property {(value: Value) => void} set
 */

/**
 * @param {State} state
 * @returns {Table | undefined} that of the source in use
 */
export function tableOf(state) {
  return state.tables[state.source];
}

/**
 * @param {State} state
 * @param {File[]} files which are one table together
 */
export function takeFiles(state, files) {
  const names = files.map(({ name }) => name).sort();
  state.source = "file";
  state.tables.file = replaced(state.tables.file, names.join(", "), files);
}

/**
 * @param {State} state
 * @returns {Binding<string>}
 */
export function bindSource(state) {
  return { field: "source", get: () => state.source, set: (source) => (state.source = source) };
}

/**
 * @param {State} state
 * @param {string} field
 * @returns {Binding<string>}
 */
export function bindSetting(state, field) {
  return { field, get: () => state.settings[field], set: (value) => (state.settings[field] = value) };
}

/**
 * @param {State} state
 * @param {string} field
 * @returns {Binding<string>}
 */
export function bindTyped(state, field) {
  return {
    field,
    get: () => state.typed[state.source][field],
    set: (text) => (state.typed[state.source][field] = text),
  };
}

/**
 * @template {keyof TableSettings} Field
 * @param {State} state
 * @param {Field} field
 * @returns {Binding<TableSettings[Field]>}
 */
export function bindTable(state, field) {
  return settingOf(() => state.tables[state.source], field);
}
