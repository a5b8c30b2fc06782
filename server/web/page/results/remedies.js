// For each field that a refusal of a table may name: what to ask, and the answers that one click can give.
import { formatCount, formatList, quoted } from "../format.js";
import { asChoices } from "../forms/controls.js";
import { CHARSETS, DECIMALS, DELIMITERS, HEADERS } from "../forms/table-settings.js";
import { markersOf, settingOf } from "../state/table.js";

/** @import { Choices } from "../forms/controls.js" */
/** @import { Table } from "../state/table.js" */

/** @typedef {[label: string, edit: () => void]} Action */

/**
 * @typedef {object} Remedy
 * @property {string} title a question
 * @property {(refusal: Refusal) => string} [cause] in place of the server's, unless it is blank
 * @property {string} [text] after the cause
 * @property {(table: Table) => boolean} [applies] by default it does
 * @property {(refusal: Refusal, table: Table) => Action[]} actions
 * @property {(refusal: Refusal, table: Table) => Action[]} [alternatives] in their place, under another's question
 */

/** More choices than this are left to the form's own list. */
const MOST_BUTTONS = 12;
const YES = /^(1|yes|true)$/i;
const NO = /^(0|no|false)$/i;

/**
 * @param {"outcome" | "group_by" | "trials_column" | "header" | "charset" | "delimiter" | "decimal"} field
 * @param {Choices} choices
 * @param {Table} table
 * @returns {Action[]}
 */
function choose(field, choices, table) {
  if (choices.length > MOST_BUTTONS) return [];
  return choices.map(([value, label]) => [label, () => settingOf(() => table, field).set(value)]);
}

/** @param {Table} table */
function freeColumns({ seen, settings }) {
  return seen.columns.filter((name) => name !== settings.outcome && name !== settings.group_by);
}

/**
 * @param {"outcome" | "group_by"} field
 * @returns {Remedy}
 */
function columnRemedy(field) {
  return { title: "Pick a column", actions: (_, table) => choose(field, asChoices(freeColumns(table)), table) };
}

/**
 * @param {unknown} possible
 * @param {string} label
 * @param {() => void} edit
 * @returns {Action[]}
 */
function offerIf(possible, label, edit) {
  return possible ? [[label, edit]] : [];
}

/**
 * The line to skip need not be the one at fault: a second header shows only once a true label is one too many.
 * @param {Refusal} refusal
 * @returns {number[]}
 */
function linesToSkip({ detail, line }) {
  const suggested = detail.match(/ skip=(\d+(?:,\d+)*)[^"]*$/)?.[1];
  if (suggested) return suggested.split(",").map(Number);
  return line ? [line] : [];
}

/** @type {Record<string, Remedy>} */
export const REMEDIES = {
  outcome: columnRemedy("outcome"),
  group_by: columnRemedy("group_by"),
  success: {
    title: "Which label is a success?",
    // Where the very first label is at fault, no one line is to blame.
    cause: ({ column = "", labels = [], value }) =>
      value === labels[0] ? `Column ${quoted(column)} holds ${formatList(labels.map(quoted), 6)}.` : "",
    actions({ labels = [] }, { settings, seen }) {
      const picks = labels.length > MOST_BUTTONS ? [] : labels;
      const mayBeColumns = seen.columns.length === 1 && labels.every((label) => label.includes(" "));
      return [
        ...picks.flatMap((label) => offerIf(true, label, () => (settings.success = [label]))),
        ...offerIf(mayBeColumns, "These are columns, split by spaces", () => (settings.delimiter = "space")),
      ];
    },
    alternatives: ({ labels = [] }, { settings }) =>
      labels
        .filter((label) => YES.test(label))
        .map((label) => [
          `Count only ${quoted(label)} as a success`,
          () => Object.assign(settings, { success: [label], failure: "*" }),
        ]),
  },
  failure: {
    title: "What do the other labels count as?",
    text: "Tick every label that is a success, and say what the rest are.",
    actions: (_, { settings }) => [["Count every other label as a failure", () => (settings.failure = "*")]],
  },
  na: {
    title: "Is this a missing value?",
    actions: ({ value }, { settings }) =>
      offerIf(
        value,
        `Treat ${quoted(value ?? "")} as missing`,
        () => (settings.na = [...markersOf(settings), value].join(", ")),
      ),
  },
  skip: {
    title: "Skip this line?",
    text: "Skip the line only if it is not data. Otherwise check the columns that you picked.",
    actions(refusal, { settings }) {
      const lines = linesToSkip(refusal);
      return offerIf(
        lines.length > 0,
        `Skip ${lines.length > 1 ? "lines" : "line"} ${formatList(lines.map(formatCount))}`,
        () => (settings.skip = [settings.skip, ...lines].filter(Boolean).join(", ")),
      );
    },
  },
  totals: {
    title: "Is this a row of totals?",
    actions: (_, { settings }) => [["Keep it: it is data", () => (settings.totals = "false")]],
  },
  header: { title: "What is in the first row?", actions: (_, table) => choose("header", HEADERS, table) },
  charset: {
    title: "Which character set is the file in?",
    text: "Excel on Windows saves plain CSV as Western, and its Unicode text as UTF-16.",
    actions: (_, table) => choose("charset", CHARSETS.slice(0, 2), table),
  },
  delimiter: { title: "What splits the cells?", actions: (_, table) => choose("delimiter", DELIMITERS, table) },
  decimal: { title: "What marks the decimals?", actions: (_, table) => choose("decimal", DECIMALS, table) },
  trials_column: {
    title: "Are these counts of successes?",
    applies: ({ seen }) => seen.columns.length > 1,
    actions: (_, table) =>
      choose(
        "trials_column",
        freeColumns(table).map((name) => [name, `Counts, out of ${quoted(name)}`]),
        table,
      ),
  },
  frequency: {
    title: "Is this how often each row occurred?",
    actions: (_, { settings }) =>
      offerIf(settings.trials_column, `Take ${quoted(settings.trials_column)} as the frequency`, () =>
        Object.assign(settings, { frequency: settings.trials_column, trials_column: "" }),
      ),
  },
  factors: {
    title: "Are these categories?",
    actions: ({ column = "" }, { settings }) =>
      offerIf(column, `Take ${quoted(column)} as categories`, () => settings.factors.push(column)),
  },
  exclude: {
    title: "Leave this column out?",
    actions: ({ column = "" }, { settings }) =>
      offerIf(column, `Leave out ${quoted(column)}`, () => settings.exclude.push(column)),
  },
  where: { title: "Which rows are to be used?", text: "Tick their labels in the filter.", actions: () => [] },
};

/**
 * The fields that could settle a refusal, the likeliest first. Where a column has both a yes and a no, the question is
 * not which of its labels is a success, but what the odd one is.
 * @param {Refusal} refusal
 */
export function likeliestFirst({ fields, labels = [] }) {
  const isYesOrNo = [YES, NO].every((word) => labels.some((label) => word.test(label)));
  if (!isYesOrNo || !fields?.includes("success")) return fields;
  return [...new Set(["skip", "na", ...fields])].filter((field) => fields.includes(field));
}
