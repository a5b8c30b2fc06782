// The controls for a table's settings that every view shares.
import { bindTable, tableOf } from "../state/state.js";
import { entriesOf } from "../state/table.js";
import { filterColumns } from "../table/survey.js";
import { asChoices, checkBox, chips, menu, textBox } from "./controls.js";
import { each, fold, pair, stack, when } from "./layout.js";

/** @import { Binding, State } from "../state/state.js" */
/** @import { Choices, Control } from "./controls.js" */

/** The server lists no more of a column's labels than this. */
const LABELS_LISTED = 50;

/** @type {Choices} */
export const CHARSETS = [
  ["windows-1252", "Western (Windows)"],
  ["utf-16", "Unicode text (UTF-16)"],
  ["windows-1250", "Central European"],
  ["windows-1251", "Cyrillic"],
  ["macintosh", "Western (Mac)"],
  ["cp932", "Japanese (Shift JIS)"],
  ["gb18030", "Chinese (GB)"],
];

/** @type {Choices} */
export const DELIMITERS = [
  ["comma", "Commas"],
  ["semicolon", "Semicolons"],
  ["tab", "Tabs"],
  ["bar", "Bars"],
  ["space", "Spaces"],
];

/** @type {Choices} */
export const DECIMALS = [
  ["point", "Point: 1.5"],
  ["comma", "Comma: 1,5"],
];

/** @type {Choices} */
export const HEADERS = [
  ["true", "Names of columns"],
  ["false", "Data"],
];

/** @param {State} state */
export function columnsOf(state) {
  return tableOf(state)?.seen.columns ?? [];
}

/**
 * @param {string} label
 * @param {State} state
 * @param {Binding<string>} binding
 * @param {string} none what it means to name no column
 * @param {string} [help]
 */
export function columnMenu(label, state, binding, none, help) {
  return menu(label, binding, () => [["", none], ...asChoices(columnsOf(state))], help);
}

/** @param {State} state */
export function outcomeMenu(state) {
  const outcome = bindTable(state, "outcome");
  return when(
    () => columnsOf(state).length > 1 || outcome.get(),
    columnMenu("Outcome column", state, outcome, "Choose a column"),
  );
}

/** @param {State} state */
function successControls(state) {
  const success = bindTable(state, "success");
  const failure = bindTable(state, "failure");
  function labels() {
    const { settings, seen } = state.tables[state.source];
    return seen.labels.get(settings.outcome || seen.columns[0]) ?? [];
  }
  return stack(
    chips("Counts as a success", success, labels, "With none ticked: 1, yes or true."),
    when(() => labels().length > 2 || failure.get(), checkBox("Every other label is a failure", failure, { on: "*" })),
  );
}

/**
 * @param {State} state
 * @param {string} column
 */
function labelFilter(state, column) {
  const kept = entriesOf(bindTable(state, "where"), column);
  const listed = () => state.tables[state.source].seen.labels.get(column) ?? [];
  /** @type {Binding<string>} */
  const unlisted = {
    field: "where",
    get: () => kept.get().find((label) => !listed().includes(label)) ?? "",
    set: (text) => kept.set([...kept.get().filter((label) => label !== unlisted.get()), ...(text ? [text] : [])]),
  };
  return stack(
    chips(`Only rows where ${column} is`, kept, listed),
    when(() => listed().length >= LABELS_LISTED, textBox(`Another label of ${column}`, unlisted)),
  );
}

/** @param {State} state */
function filterControls(state) {
  const table = () => state.tables[state.source];
  /** @type {Binding<string>} */
  const next = { field: "where/column", get: () => "", set: (column) => (table().filtering = column) };
  // In a query string, the first colon ends the name.
  const nameable = () => columnsOf(state).filter((column) => !column.includes(":"));
  return stack(
    each(
      () => filterColumns(table()),
      (column) => labelFilter(state, column),
    ),
    menu("Filter the rows by", next, () => [["", "Choose a column"], ...asChoices(nameable())]),
  );
}

/**
 * What a row stands for, and which rows count.
 * @param {State} state
 * @param {...Control} forUnits shown once a unit column is chosen
 */
export function rowsFold(state, ...forUnits) {
  const cluster = bindTable(state, "cluster");
  /** @returns {Choices} */
  const units = () => [
    ["", "None: trials are independent"],
    ["_row", "Each row is a unit"],
    ...asChoices(columnsOf(state)),
  ];
  return fold(
    "Outcomes and rows",
    successControls(state),
    filterControls(state),
    menu("Unit column", cluster, units, "A user, question or batch that has several trials."),
    when(() => cluster.get() && forUnits.length > 0, ...forUnits),
    columnMenu("Frequency column", state, bindTable(state, "frequency"), "None: each row occurred once"),
    columnMenu("Column of trials", state, bindTable(state, "trials_column"), "None: one trial a row"),
    columnMenu("Column of survey weights", state, bindTable(state, "weight"), "None"),
  );
}

/**
 * The ways to score a unit as a whole.
 * @param {State} state
 */
export function unitScores(state) {
  return stack(
    menu("Count once", bindTable(state, "reduce"), [
      ["", "Every trial"],
      ["any", "Units with any success"],
      ["all", "Units with only successes"],
    ]),
    when(
      () => !bindTable(state, "reduce").get(),
      textBox("Chance of a success within so many tries", bindTable(state, "pass_at"), { placeholder: "Such as 1, 5" }),
    ),
  );
}

/**
 * Overrides each guess that the server makes about a table.
 * @param {State} state
 */
export function formatFold(state) {
  /** @type {(label: string, field: "header" | "delimiter" | "decimal", choices: Choices) => Control} */
  const guessed = (label, field, choices) => menu(label, bindTable(state, field), [["", "Automatic"], ...choices]);
  return fold(
    "How to read the table",
    guessed("First row", "header", HEADERS),
    pair(guessed("Cells are split by", "delimiter", DELIMITERS), guessed("Decimal mark", "decimal", DECIMALS)),
    when(
      () => state.source === "file",
      menu("Character set", bindTable(state, "charset"), [["", "UTF-8"], ...CHARSETS]),
    ),
    textBox("Lines to skip", bindTable(state, "skip"), { placeholder: "Such as 2, 14" }),
    checkBox("No row is a total", bindTable(state, "totals"), { on: "false" }),
    textBox("Texts that mean a missing value", bindTable(state, "na"), { placeholder: "NA, N/A, NULL and the like" }),
  );
}
