// A table, pasted or in files. Its settings belong to it, and never pass to another.

/** @import { Binding, Counts } from "./state.js" */

/** @typedef {[name: string, value: string][]} Entries a map, in which a name may have several values */

/**
 * Named as the API's fields are, but for `subgroup` and `within`, the second columns of `group_by` and `cluster`, and
 * `planned`, the groups of `allocation` that the table may lack.
 */
function blankSettings() {
  /** @type {() => string[]} */
  const list = () => [];
  /** @type {() => Entries} */
  const map = () => [];
  return {
    header: "",
    delimiter: "",
    decimal: "",
    charset: "",
    records: "",
    skip: "",
    totals: "",
    na: "",
    case: "",
    where: map(),

    outcome: "",
    success: list(),
    failure: "",
    missing: "",
    trials_column: "",
    frequency: "",
    cluster: "",
    within: "",
    reduce: "",
    pass_at: "",
    weight: "",

    time: "",
    period: "",
    time_format: "",
    utc_offset: "",

    group_by: "",
    subgroup: "",
    baseline: "",
    allocation: map(),
    planned: list(),
    strata: list(),

    exclude: list(),
    factors: list(),
    reference: map(),
    interactions: list(),
    offset: "",
    penalty: "",
  };
}

/** @typedef {ReturnType<typeof blankSettings>} TableSettings */
/** @typedef {keyof TableSettings} Field */

export const MAPS = ["where", "allocation", "reference"];

/** The settings that give one column a part to play. */
export const ROLES = /** @type {const} */ ([
  "outcome",
  "trials_column",
  "frequency",
  "weight",
  "cluster",
  "within",
  "offset",
  "time",
  "group_by",
  "subgroup",
]);

/** @type {Field[]} judgements about one table's rows, which would be wrong in silence about another's */
const JUDGEMENTS = ["success", "failure", "missing", "na", "skip", "totals", "decimal", "time_format", "penalty"];

/** @type {Partial<Record<Field, Field[]>>} what means nothing for another column */
const DEPENDENTS = {
  outcome: ["success", "failure", "missing"],
  cluster: ["within"],
  time: ["period", "time_format", "utc_offset"],
  group_by: ["baseline", "allocation", "planned"],
  subgroup: ["baseline", "allocation", "planned"],
};

/**
 * What the server has told of a table, for the controls to offer.
 * @typedef {object} Survey
 * @property {Column[]} columns
 * @property {ColumnsReply} [reply] which they came from
 * @property {string[]} groups
 * @property {Map<string, string[]>} levels of the factors of the last regression, with the reference first
 * @property {string} [dialect] the settings under which `columns` were read; none until this body has been asked about
 * @property {string} [grouping] likewise for `groups`
 */

/**
 * @typedef {object} Table
 * @property {string} name that of its files, or the first line of a paste
 * @property {string | File[]} body empty until there is one, and again after a reload has lost the files
 * @property {TableSettings} settings
 * @property {Survey} seen
 * @property {boolean} [isAwaited] its settings came by a link or through a reload, and wait for its body
 * @property {Counts} [counts] of its last answer, which stand in for files that a reload has lost
 * @property {string} [filtering] a column whose labels are on offer for the filter, before any is picked
 * @property {Table} [setAside] the person's own table, while an example stands in its place
 */

/**
 * @param {string} [name]
 * @param {Table["body"]} [body]
 * @param {Partial<TableSettings>} [settings]
 * @returns {Table}
 */
export function newTable(name = "", body = "", settings = {}) {
  const seen = { columns: [], groups: [], levels: new Map() };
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
 * @param {Table} table
 * @param {readonly Field[]} fields
 */
export function clearSettings({ settings }, fields) {
  const blank = blankSettings();
  for (const field of fields) Object.assign(settings, { [field]: blank[field] });
}

/**
 * Whether the lines to skip still hold the same text.
 * @param {Table} table
 * @param {Table["body"]} body its next
 */
function skipsSameLines({ body: before, settings }, body) {
  if (!settings.skip || typeof before !== "string" || typeof body !== "string") return false;
  const [old, next] = [before, body].map((text) => text.split("\n"));
  return (settings.skip.match(/\d+/g) ?? []).every((line) => old[Number(line) - 1] === next[Number(line) - 1]);
}

/**
 * The same table with another body. It keeps its settings, but for lines to skip that an edit has moved.
 * @param {Table} table
 * @param {string} name
 * @param {Table["body"]} body
 * @returns {Table}
 */
export function edited(table, name, body) {
  const settings = {
    ...table.settings,
    skip: table.isAwaited || skipsSameLines(table, body) ? table.settings.skip : "",
  };
  const seen = { ...table.seen, dialect: undefined, grouping: undefined };
  return { name, body, settings, seen, filtering: table.filtering, setAside: table.setAside };
}

/**
 * What takes a table's place. One of the same name keeps the choice of columns, and any other starts with no settings.
 * @param {Table} table
 * @param {string} name
 * @param {Table["body"]} body
 * @returns {Table}
 */
export function replaced(table, name, body) {
  if (table.isAwaited && [name, ""].includes(table.name)) return edited(table, name, body);
  // Where a person picked the header, the names of the columns came from that choice.
  if (name !== table.name || table.settings.header) return { ...newTable(name, body), setAside: table.setAside };
  const successor = edited(table, name, body);
  clearSettings(successor, JUDGEMENTS);
  return successor;
}

/**
 * Another row names the columns, or none does, so no choice of a column still holds.
 * @param {Table} table
 * @param {{header: string, skip: string}} firstRows
 */
export function pickHeader(table, firstRows) {
  const { delimiter, decimal, charset, na } = table.settings;
  table.settings = { ...blankSettings(), delimiter, decimal, charset, na, ...firstRows };
}

/**
 * @param {Table} table
 * @param {string | undefined} name
 */
export function columnOf({ seen }, name) {
  return seen.columns.find((column) => column.name === name);
}

/** @param {Table} table the one that is chosen, or else the only one */
export function outcomeColumn(table) {
  const { columns } = table.seen;
  return columnOf(table, table.settings.outcome) ?? (columns.length === 1 ? columns[0] : undefined);
}

/**
 * @param {Table} table
 * @param {string | undefined} name of a column
 * @returns {string[]} its commonest labels
 */
export function labelsOf(table, name) {
  return columnOf(table, name)?.labels.map(({ label }) => label) ?? [];
}

/**
 * The planned groups that have no rows.
 * @param {Table} table
 */
export function absentGroups({ settings, seen }) {
  return settings.planned.filter((name) => !seen.groups.includes(name));
}

/** @param {Table} table the columns that have no part yet */
export function freeColumns({ settings, seen }) {
  return seen.columns.filter(({ name }) => !ROLES.some((role) => settings[role] === name));
}

/**
 * The texts that mean a missing value. To name any is to replace the server's own, so a change starts from those.
 * @param {TableSettings} settings
 */
export function markersOf({ na }) {
  if (!na) return ["NA", "N/A", "#N/A", "<NA>", "NaN", "NULL", "\\N", ".", "?"];
  const items = [...na.matchAll(/\s*(?:"((?:[^"]|"")*)"|([^,]+))/g)];
  return items.map(([, inQuotes, bare]) => inQuotes?.replaceAll('""', '"') ?? bare.trim()).filter(Boolean);
}

/**
 * @param {string[]} markers
 * @returns {string} as they would be typed: parted by commas, with quotes around any that has one
 */
export function markersText(markers) {
  return markers.map((marker) => (/[,"]/.test(marker) ? `"${marker.replaceAll('"', '""')}"` : marker)).join(", ");
}

/**
 * @template {Field} Name
 * @param {() => Table} table
 * @param {Name} field
 * @returns {Binding<TableSettings[Name]>}
 */
export function settingOf(table, field) {
  return {
    field,
    get: () => table().settings[field],
    set(value) {
      clearSettings(table(), DEPENDENTS[field] ?? []);
      table().settings[field] = value;
    },
  };
}

/**
 * The values that a map has for one name.
 * @param {Binding<Entries>} map
 * @param {string} name
 * @returns {Binding<string[]>}
 */
export function entriesOf(map, name) {
  /** @type {(value: string) => Entries[number]} */
  const entry = (value) => [name, value];
  return {
    field: map.field,
    get: () => map.get().flatMap(([key, value]) => (key === name ? [value] : [])),
    set: (values) => map.set([...map.get().filter(([key]) => key !== name), ...values.map(entry)]),
  };
}

/**
 * The one value that a map has for a name, or else "".
 * @param {Binding<Entries>} map
 * @param {string} name
 * @returns {Binding<string>}
 */
export function entryOf(map, name) {
  const entries = entriesOf(map, name);
  return { field: map.field, get: () => entries.get()[0] ?? "", set: (value) => entries.set(value ? [value] : []) };
}
