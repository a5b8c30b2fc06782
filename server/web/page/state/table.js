// A table, pasted or in a file. Its settings belong to it, and never pass to another.

/** @import { Binding } from "./state.js" */

/** Named as the API's fields are, but for `subgroup`. A map is a list of "name:value", as in a query string. */
function blankSettings() {
  /** @type {() => string[]} */
  const list = () => [];
  return {
    header: "",
    delimiter: "",
    decimal: "",
    charset: "",
    skip: "",
    totals: "",
    na: "",
    where: list(),

    outcome: "",
    success: list(),
    failure: "",
    trials_column: "",
    frequency: "",
    cluster: "",
    reduce: "",
    pass_at: "",
    weight: "",

    group_by: "",
    subgroup: "",
    baseline: "",
    allocation: list(),
    strata: list(),

    exclude: list(),
    factors: list(),
    reference: list(),
    interactions: list(),
    offset: "",
  };
}

/** @typedef {ReturnType<typeof blankSettings>} TableSettings */

/**
 * What the server has told of a table, for the controls to offer.
 * @typedef {object} Survey
 * @property {string[]} columns
 * @property {string[]} objects the keys of nested records, which are no columns themselves
 * @property {Map<string, string[]>} labels by column
 * @property {string[]} groups
 * @property {Map<string, string[]>} levels of the factors of the last regression, with the reference first
 * @property {string} [dialect] the settings under which `columns` were read; none until this body has been asked about
 * @property {string} [grouping] likewise for `groups`
 */

/**
 * @typedef {object} Table
 * @property {string} name a file's, or the first line of a paste
 * @property {string | File} body empty until there is one, and again after a reload has lost a file
 * @property {TableSettings} settings
 * @property {Survey} seen
 * @property {string} [filtering] a column whose labels are on offer for the filter, before any is picked
 * @property {Table} [setAside] the person's own table, while an example stands in its place
 */

/** @type {Partial<Record<keyof TableSettings, (keyof TableSettings)[]>>} labels mean nothing in another column */
const DEPENDENTS = {
  outcome: ["success", "failure"],
  group_by: ["baseline", "allocation"],
  subgroup: ["baseline", "allocation"],
};

/**
 * @param {string} [name]
 * @param {string | File} [body]
 * @param {Partial<TableSettings>} [settings]
 * @returns {Table}
 */
export function newTable(name = "", body = "", settings = {}) {
  const seen = { columns: [], objects: [], labels: new Map(), groups: [], levels: new Map() };
  return { name, body, settings: { ...blankSettings(), ...settings }, seen };
}

/**
 * @param {string} text
 * @param {Partial<TableSettings>} [settings]
 */
export function pastedTable(text, settings) {
  return newTable(firstLine(text), text, settings);
}

/** @param {string} text */
export function firstLine(text) {
  return text.trimStart().split("\n", 1)[0];
}

/**
 * The same table with another body. It keeps its settings, but for line numbers, which an edit may have moved.
 * @param {Table} table
 * @param {string} name
 * @param {string | File} body
 * @returns {Table}
 */
export function edited(table, name, body) {
  const settings = { ...table.settings, skip: table.body ? "" : table.settings.skip };
  return { ...table, name, body, settings, seen: { ...table.seen, dialect: undefined, grouping: undefined } };
}

/**
 * What takes a table's place: a new version of it if the name is the same, and otherwise a table with no settings.
 * @param {Table} table
 * @param {string} name
 * @param {string | File} body
 * @returns {Table}
 */
export function revised(table, name, body) {
  return name === table.name ? edited(table, name, body) : { ...newTable(name, body), setAside: table.setAside };
}

/**
 * The texts that mean a missing value. To name any is to replace the server's own, so a change starts from those.
 * @param {TableSettings} settings
 */
export function markersOf({ na }) {
  return na
    ? na.split(",").map((marker) => marker.trim())
    : ["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "\\N", ".", "?"];
}

/**
 * @template {keyof TableSettings} Field
 * @param {() => Table} table
 * @param {Field} field
 * @returns {Binding<TableSettings[Field]>}
 */
export function settingOf(table, field) {
  return {
    field,
    get: () => table().settings[field],
    set(value) {
      const blank = blankSettings();
      for (const dependent of DEPENDENTS[field] ?? [])
        Object.assign(table().settings, { [dependent]: blank[dependent] });
      table().settings[field] = value;
    },
  };
}

/**
 * The values that a map has for one name.
 * @param {Binding<string[]>} map
 * @param {string} name
 * @returns {Binding<string[]>}
 */
export function entriesOf(map, name) {
  const prefix = `${name}:`;
  return {
    field: map.field,
    get: () => map.get().flatMap((entry) => (entry.startsWith(prefix) ? [entry.slice(prefix.length)] : [])),
    set(values) {
      const others = map.get().filter((entry) => !entry.startsWith(prefix));
      map.set([...others, ...values.map((value) => prefix + value)]);
    },
  };
}

/**
 * The one value that a map has for a name, or else "".
 * @param {Binding<string[]>} map
 * @param {string} name
 * @returns {Binding<string>}
 */
export function entryOf(map, name) {
  const entries = entriesOf(map, name);
  return { field: map.field, get: () => entries.get()[0] ?? "", set: (value) => entries.set(value ? [value] : []) };
}
