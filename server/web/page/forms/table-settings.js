// The controls for a table's settings that every view shares.
import { PERIOD_LENGTHS } from "../periods.js";
import { bindTable, tableOf } from "../state/state.js";
import { columnOf, entriesOf, labelsOf, outcomeColumn } from "../state/table.js";
import { addBox, asChoices, checkBox, chips, menu, textBox } from "./controls.js";
import { each, fold, pair, stack, when } from "./layout.js";
import { CHARSETS, DECIMALS, DELIMITERS, HEADERS, REDUCTIONS } from "./table-choices.js";

/** @import { Binding, State } from "../state/state.js" */
/** @import { Choices, Control } from "./controls.js" */

/** @param {State} state */
export function columnsOf(state) {
  return tableOf(state)?.seen.columns.map(({ name }) => name) ?? [];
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
  const missing = bindTable(state, "missing");
  const table = () => state.tables[state.source];
  const column = () => outcomeColumn(table());
  const labels = () => (table().settings.trials_column ? [] : labelsOf(table(), column()?.name));
  return stack(
    chips("Counts as a success", success, labels, "With none ticked: 1, yes or true."),
    when(() => labels().length > 2 || failure.get(), checkBox("Every other label is a failure", failure, { on: "*" })),
    when(
      () => column()?.missing || missing.get(),
      checkBox("A blank is a failure", missing, { on: "failure", help: "As in a column of ticks." }),
    ),
  );
}

/**
 * @param {State} state
 * @param {string} column
 */
function labelFilter(state, column) {
  const table = () => state.tables[state.source];
  const kept = entriesOf(bindTable(state, "where"), column);
  return stack(
    chips(`Only rows where ${column} is`, kept, () => labelsOf(table(), column)),
    when(() => columnOf(table(), column)?.more_labels, addBox(`Another label of ${column}`, kept)),
  );
}

/** @param {State} state */
function filterControls(state) {
  const table = () => state.tables[state.source];
  /** @type {Binding<string>} */
  const next = { field: "where/column", get: () => "", set: (column) => (table().filtering = column) };
  /** The columns that filter the rows, and the one that is about to. */
  function filters() {
    const { settings, filtering } = table();
    return [...new Set([...settings.where.map(([column]) => column), ...(filtering ? [filtering] : [])])].sort();
  }
  return stack(
    each(filters, (column) => labelFilter(state, column)),
    menu("Filter the rows by", next, () => [["", "Choose a column"], ...asChoices(columnsOf(state))]),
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
    when(
      () => cluster.get() && cluster.get() !== "_row",
      columnMenu("Units are numbered within", state, bindTable(state, "within"), "Nothing: each name is one unit"),
    ),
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
    menu("Count once", bindTable(state, "reduce"), [["", "Every trial"], ...REDUCTIONS]),
    when(
      () => !bindTable(state, "reduce").get(),
      textBox("pass@k: a success within so many tries", bindTable(state, "pass_at"), { placeholder: "Such as 1, 5" }),
    ),
  );
}

/**
 * Follows the rate over dates, or over numbered batches.
 * @param {State} state
 */
export function timeFold(state) {
  const table = () => state.tables[state.source];
  const time = bindTable(state, "time");
  const isNumbered = () => columnOf(table(), time.get())?.kind === "number" && !table().settings.time_format;
  const period = bindTable(state, "period");
  /** @type {Choices} */
  const lengths = [...new Set(["day", ...PERIOD_LENGTHS])].map((length) => [length, `By ${length}`]);
  return when(
    () => columnsOf(state).length > 1,
    fold(
      "Time",
      columnMenu("Time column", state, time, "None", "Dates, timestamps or the numbers of batches."),
      when(
        () => time.get() && !isNumbered(),
        pair(
          menu("Period", { ...period, get: () => period.get() || "day" }, lengths),
          textBox("Offset from UTC", bindTable(state, "utc_offset"), { placeholder: "+00:00" }),
        ),
      ),
      when(
        time.get,
        textBox("Format of the times", bindTable(state, "time_format"), {
          placeholder: "Automatic",
          help: "Such as %d/%m/%y, or seconds or milliseconds since 1970.",
        }),
      ),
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
  const records = bindTable(state, "records");
  return fold(
    "How to read the table",
    guessed("First row", "header", HEADERS),
    pair(guessed("Cells are split by", "delimiter", DELIMITERS), guessed("Decimal mark", "decimal", DECIMALS)),
    when(
      () => state.source === "file",
      menu("Character set", bindTable(state, "charset"), [["", "UTF-8"], ...CHARSETS]),
    ),
    when(
      () => records.get() || !tableOf(state)?.seen.dialect || tableOf(state)?.seen.reply?.table.format !== "csv",
      textBox("Key that holds the rows", records, { placeholder: "In JSON, such as results" }),
    ),
    textBox("Lines to skip", bindTable(state, "skip"), { placeholder: "Such as 2, 14" }),
    checkBox("No row is a total", bindTable(state, "totals"), { on: "false" }),
    checkBox("Capitals tell labels apart", bindTable(state, "case"), { on: "exact" }),
    textBox("Texts that mean a missing value", bindTable(state, "na"), { placeholder: "NA, N/A, NULL and the like" }),
  );
}
