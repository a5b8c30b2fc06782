// For each field that could settle a refusal of a table: what to ask, and the answers that one click can give.
import { formatCount, formatList, quoted } from "../format.js";
import { readCounts } from "../forms/parse.js";
import { CHARSETS, DECIMALS, DELIMITERS, HEADERS, REDUCTIONS, TIME_FORMATS } from "../forms/table-choices.js";
import {
  columnOf,
  entriesOf,
  freeColumns,
  labelsOf,
  markersOf,
  markersText,
  outcomeColumn,
  settingOf,
} from "../state/table.js";
import { OUTCOME_WORD } from "../table/paste.js";

/** @import { Choices } from "../forms/controls.js" */
/** @import { Field, Table } from "../state/table.js" */

/** @typedef {[label: string, edit: () => void]} Action */
/** @typedef {Record<string, any>} Remedy the fields to set, as in a problem's `remedies` */
/** @typedef {{column: string, kept: string[], dropped: string[]}} TotalsFilter */

/**
 * @typedef {object} Question
 * @property {string} title
 * @property {(refusal: Refusal, table: Table) => string} text what is unclear, beside the cell at fault
 * @property {(value: any, table: Table) => string} label of the button that gives the field this value
 * @property {(value: any, table: Table) => string} [aside] in its place, under another question
 * @property {(refusal: Refusal, table: Table) => unknown[]} [values] the page's own, in place of the server's
 */

/** More choices than this are left to the form's own list. */
const MOST_BUTTONS = 12;
const TOTAL_LABEL = /total|^(sum|all)$/i;
const YES = /^(1(\.0+)?|yes|true|t)$/i;

/** @param {Choices} choices */
function labelAmong(choices) {
  return (/** @type {unknown} */ value) => choices.find(([each]) => each === String(value))?.[1] ?? String(value);
}

/**
 * @param {Table} table
 * @param {Column["kind"]} likeliest
 */
function freeNames(table, likeliest) {
  const rank = (/** @type {Column} */ column) => Number(column.kind !== likeliest);
  const columns = freeColumns(table).sort((a, b) => rank(a) - rank(b));
  const offered = columns.length > MOST_BUTTONS ? columns.filter(({ kind }) => kind === likeliest) : columns;
  return offered.map(({ name }) => name);
}

/**
 * @param {Refusal} refusal
 * @param {Table} table
 */
function contents({ column = "", labels }, table) {
  return `Column ${quoted(column)} holds ${formatList((labels ?? labelsOf(table, column)).map(quoted), 6)}.`;
}

/**
 * @param {unknown} all
 * @param {unknown[]} known
 */
function added(all, known) {
  return [all].flat().filter((item) => !known.includes(item));
}

/** @param {unknown} texts */
function quotedList(texts) {
  return formatList([texts].flat().map(String).map(quoted));
}

/**
 * For each column that seems to mark rows of totals, by a label or a blank, the filter that keeps its other rows.
 * @param {Table} table
 * @returns {TotalsFilter[]}
 */
function totalsFilters({ seen, settings }) {
  return seen.columns.flatMap(({ name, kind, labels, more_labels, missing }) => {
    const all = labels.map(({ label }) => label);
    const totals = all.filter((label) => TOTAL_LABEL.test(label));
    const kept = all.filter((label) => !totals.includes(label));
    const isFree = !settings.where.some(([column]) => column === name);
    const marksTotals = kind === "label" && (totals.length > 0 || missing > 0);
    if (!marksTotals || !isFree || more_labels || kept.length === 0) return [];
    return [{ column: name, kept, dropped: [...totals.map(quoted), ...(missing > 0 ? ["blank"] : [])] }];
  });
}

/** @type {Partial<Record<Field, Question>>} */
export const QUESTIONS = {
  outcome: {
    title: "Pick a column",
    text: () => "Which column holds the yes/no outcomes?",
    label: String,
    aside: (name) => `Take ${quoted(name)} as the outcome`,
    values: (_, table) => freeNames(table, "outcome"),
  },
  group_by: {
    title: "Pick a column",
    text: () => "Which column holds the groups?",
    label: String,
    values: (_, table) => freeNames(table, "label"),
  },
  baseline: {
    title: "Pick a baseline",
    text: () => "This question needs a group to compare the others with.",
    label: String,
    values: (_, { seen }) => seen.groups,
  },
  success: {
    title: "Which label is a success?",
    text: contents,
    label: String,
    aside: (label) => `Count ${quoted(String(label))} as a success`,
    values: ({ column }, table) => labelsOf(table, column).map((label) => [label]),
  },
  failure: {
    title: "What do the other labels count as?",
    text: (refusal, table) => `${contents(refusal, table)} Tick every success, and say what the rest are.`,
    label: () => "Count every other label as a failure",
    values: () => ["*"],
  },
  na: {
    title: "Is this a missing value?",
    text: () => "It is unlike the rest of its column.",
    label: (markers, { settings }) => `Treat ${quotedList(added(markers, markersOf(settings)))} as missing`,
    values: ({ value }) => (value ? [[value]] : []),
  },
  skip: {
    title: "Skip this line?",
    text({ code, fields }) {
      if (fields?.includes("totals")) return "It looks like a row of totals, which would count everything twice.";
      const cause =
        code === "malformed_body"
          ? "Its cells do not match the columns. A cell that holds the separator needs quotes around it."
          : "That does not fit the other rows.";
      return `${cause} Skip a line only if it is a heading, a note or a total.`;
    },
    label(all, { settings }) {
      const lines = added(all, readCounts(settings.skip, "/skip")).map(Number);
      return `Skip ${lines.length > 1 ? "lines" : "line"} ${formatList(lines.map(formatCount))}`;
    },
  },
  totals: {
    title: "Is this a row of totals?",
    text: () => "It adds up other rows, and would count them twice.",
    label: () => "It is no total: count every row",
    values: () => [false],
  },
  where: {
    title: "Which rows are to be used?",
    text: ({ fields }) =>
      fields?.includes("totals")
        ? "Some look like totals of the others, which would count everything twice. Filter them out, or delete them from the table."
        : "None passes the filter. Tick the labels to keep in the filter.",
    label: ({ column, dropped }) => `Leave out the rows where ${quoted(column)} is ${dropped.join(" or ")}`,
    values: ({ fields }, table) => (fields?.includes("totals") ? totalsFilters(table) : []),
  },
  header: {
    title: "What is in the first row?",
    text: () => "It could be the names of the columns, or data.",
    label: labelAmong(HEADERS),
    aside: (isHeader) => (isHeader ? "The first row names the columns" : "The first row is data"),
    values: () => [true, false],
  },
  charset: {
    title: "Which character set is the file in?",
    text: () => "Excel on Windows saves plain CSV as Western, and its Unicode text as UTF-16.",
    label: labelAmong(CHARSETS),
    values: () => CHARSETS.slice(0, 2).map(([charset]) => charset),
  },
  delimiter: {
    title: "What splits the cells?",
    text: () => "The rows do not split into the same columns.",
    label: labelAmong(DELIMITERS),
    aside: (delimiter) => `These are columns, split by ${delimiter}s`,
  },
  decimal: {
    title: "What marks the decimals?",
    text: () => "That mark could also set off thousands.",
    label: labelAmong(DECIMALS),
    values: () => DECIMALS.map(([mark]) => mark),
  },
  records: {
    title: "Where are the rows?",
    text: () => "This JSON holds more than a list of rows.",
    label: (path) => (path === "." ? "Each of its members is a row" : `In ${quoted(path)}`),
  },
  time_format: {
    title: "How are these times written?",
    text: () => "Pick their format, or type it under “Time”.",
    label: (format) => TIME_FORMATS.find(([start]) => format.startsWith(start))?.[1] ?? format,
  },
  period: {
    title: "Pick a longer period",
    text: () => "These times make more periods than can be followed.",
    label: (period) => `By ${period}`,
  },
  trials_column: {
    title: "Are these counts of successes?",
    text: (refusal, table) => `${contents(refusal, table)} If so, which column holds the trials?`,
    label: (name) => `Counts, out of ${quoted(name)}`,
    values: (_, table) => freeColumns(table).flatMap(({ name, kind }) => (kind === "number" ? [name] : [])),
  },
  frequency: {
    title: "Is this how often each row occurred?",
    text: () => "The outcomes are not counts out of so many trials.",
    label: (name) => `Take ${quoted(name)} as the frequency`,
    values: (_, { settings }) => (settings.trials_column ? [settings.trials_column] : []),
  },
  reduce: {
    title: "Count each unit once?",
    text: () =>
      "This question needs independent trials, and those of one unit are not. Otherwise do without the unit column.",
    label: labelAmong(REDUCTIONS),
  },
  factors: {
    title: "Are these categories?",
    text: ({ column = "" }) => `As it is written, ${quoted(column)} cannot be taken as numbers.`,
    label: (column) => `Take ${quotedList(column)} as categories`,
    values: ({ column }) => (column ? [[column]] : []),
  },
  exclude: {
    title: "Leave this column out?",
    text({ column = "", fields, pointer }, table) {
      if (pointer === "/cluster" || pointer === "/weight")
        return `A value of ${quoted(column)} lies in too few units for its error to be estimated.`;
      const { kind, more_labels } = columnOf(table, column) ?? {};
      return fields?.includes("factors") || (more_labels && kind !== "number")
        ? `Column ${quoted(column)} has so many different values that it looks like identifiers or dates.`
        : `The model cannot use column ${quoted(column)} as it stands.`;
    },
    label: (column) => `Leave out ${quotedList(column)}`,
    values: ({ column }) => (column ? [[column]] : []),
  },
};

/**
 * @param {Table} table
 * @param {Field} field
 * @param {unknown} value as the API takes it. Lists are added to
 */
function apply(table, field, value) {
  const { settings } = table;
  const items = [value].flat().map(String);
  const setting = settings[field];
  if (field === "frequency") settings.trials_column = "";
  if (field === "failure" && settings.success.length === 0)
    settings.success = labelsOf(table, outcomeColumn(table)?.name).filter((label) => YES.test(label));
  if (field === "where") {
    const { column, kept } = /** @type {TotalsFilter} */ (value);
    entriesOf(
      settingOf(() => table, field),
      column,
    ).set(kept);
  } else if (field === "na") settings.na = markersText([...new Set([...markersOf(settings), ...items])]);
  else if (Array.isArray(setting)) Object.assign(settings, { [field]: [...new Set([...setting, ...items])] });
  else settingOf(() => table, field).set(items.join(", "));
}

/**
 * @param {Field} field
 * @param {Refusal} refusal
 * @param {Table} table
 * @param {boolean} isAside whether they stand under another field's question
 * @returns {Action[]}
 */
export function actionsFor(field, refusal, table, isAside) {
  const question = QUESTIONS[field];
  if (!question) return [];
  const remedies = /** @type {Remedy[]} */ (refusal.remedies ?? []);
  const values = question.values?.(refusal, table) ?? remedies.flatMap((each) => (field in each ? [each[field]] : []));
  const label = (isAside && question.aside) || question.label;
  if (values.length > (isAside ? 3 : MOST_BUTTONS)) return [];
  return values.map((value) => [label(value, table), () => apply(table, field, value)]);
}

/**
 * The fields that could settle a refusal, the likeliest first. The server stops at the first odd outcome, and the page
 * knows the whole column: a stray among yeses and noes, numbers that are counts, or cells that hold several columns.
 * @param {Refusal} refusal
 * @param {Table} table
 * @returns {Refusal}
 */
export function inLightOfColumns(refusal, table) {
  const { fields = [], remedies = [] } = refusal;
  const column = columnOf(table, refusal.column);
  if (!column || !fields.includes("success")) return refusal;
  const rows = column.labels.reduce((sum, label) => sum + label.rows, 0);
  const outcomes = column.labels.filter(({ label }) => OUTCOME_WORD.test(label));
  const strays = column.labels.length - outcomes.length;
  if (outcomes.length > 1 && strays === 1) {
    const likeliest = [...(fields.includes("skip") ? ["skip"] : []), "na", "failure"];
    return { ...refusal, fields: [...likeliest, ...fields].filter((field) => field !== "success") };
  }
  const hasTrials = freeColumns(table).some(({ kind }) => kind === "number");
  if (column.kind === "number" && hasTrials && (column.labels.length > 2 || rows <= 2))
    return { ...refusal, fields: ["trials_column", ...fields] };
  if (table.seen.columns.length > 1 || fields.includes("delimiter")) return refusal;
  const splits = Object.entries({ comma: ",", semicolon: ";", space: " " })
    .filter(([, mark]) => rows > 0 && column.labels.every(({ label }) => label.includes(mark)))
    .map(([delimiter]) => ({ delimiter }));
  return { ...refusal, fields: [...fields, "delimiter"], remedies: [...remedies, ...splits] };
}
