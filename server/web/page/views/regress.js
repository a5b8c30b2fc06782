// Logistic regression on a table: its columns, and the model made of them.
import { Prompt } from "../api.js";
import { asChoices, checkBox, chips, menu, segments } from "../forms/controls.js";
import { each, fold, pair, rule, when } from "../forms/layout.js";
import { intervalFields, levelMenu } from "../forms/settings.js";
import { fileChooser, pasteBox } from "../forms/table-input.js";
import { columnMenu, formatFold, outcomeMenu, rowsFold } from "../forms/table-settings.js";
import { namedAsBaseline } from "../state/groups.js";
import { bindSetting, bindSource, bindTable } from "../state/state.js";
import { entryOf, freeColumns, newTable } from "../state/table.js";
import { filledIn, tableRequest } from "../table/request.js";
import { adviseOnModel } from "./regress-advice.js";
import { exampleButtons, exampleTable } from "./regress-examples.js";
import { presentRegression } from "./regress-results.js";

/** @import { Choices } from "../forms/controls.js" */
/** @import { Binding, State } from "../state/state.js" */
/** @import { Table } from "../state/table.js" */

const MAX_COLUMNS_PAIRED = 40;

/**
 * The columns that have no other part. One that the filter holds to a single label can explain nothing.
 * @param {Table} table
 */
function candidates(table) {
  /** @param {string} name */
  const isConstant = (name) => table.settings.where.filter(([column]) => column === name).length === 1;
  return freeColumns(table).flatMap(({ name, row_labels }) => (row_labels || isConstant(name) ? [] : [name]));
}

/** @param {Table} table */
function features(table) {
  return candidates(table).filter((column) => !table.settings.exclude.includes(column));
}

/**
 * Whether an interaction is made of these columns alone. A name may have a colon of its own.
 * @param {string} term
 * @param {string[]} columns
 * @returns {boolean}
 */
function joinsSome(term, columns) {
  return columns.some(
    (name) => term === name || (term.startsWith(`${name}:`) && joinsSome(term.slice(name.length + 1), columns)),
  );
}

/**
 * Where no reference level is picked, one that is called as a baseline is. It must be sure to keep some rows, whatever
 * the filter and the missing values take.
 * @param {Table} table
 * @param {string[]} used the features
 * @returns {[column: string, level: string][]}
 */
function namedReferences({ seen, settings }, used) {
  if (settings.where.length > 0) return [];
  const inUse = seen.columns.filter(({ name }) => !settings.exclude.includes(name));
  const mostLeftOut = inUse.reduce((sum, { missing }) => sum + missing, 0);
  return inUse.flatMap(({ name, labels }) => {
    const level = namedAsBaseline(labels.flatMap(({ label, rows }) => (rows > mostLeftOut ? [label] : [])));
    const isPicked = settings.reference.some(([column]) => column === name);
    return level && used.includes(name) && !isPicked ? [[name, level]] : [];
  });
}

/**
 * A choice about a column is kept, but has no force, while that column is not a feature.
 * @param {Table} table
 */
function modelFields(table) {
  const { factors, reference, interactions, offset } = table.settings;
  const used = features(table);
  if (used.length === 0)
    throw new Prompt({
      title: "No column is left",
      detail: "The model needs one beside the outcome.",
      pointer: "/exclude",
    });
  const idle = table.seen.columns.map(({ name }) => name).filter((column) => !used.includes(column));
  return {
    features: used,
    penalty: table.settings.penalty,
    offset,
    factors: factors.filter((column) => !idle.includes(column)),
    reference: [...reference.filter(([column]) => !idle.includes(column)), ...namedReferences(table, used)],
    interactions: interactions.filter((term) => joinsSome(term, used)),
  };
}

/** @param {State} state */
function modelFold(state) {
  const table = () => state.tables[state.source];
  const [factors, reference, interactions] = [
    bindTable(state, "factors"),
    bindTable(state, "reference"),
    bindTable(state, "interactions"),
  ];
  /** @type {Binding<string[]>} a column that is a number again has no levels */
  const categories = {
    ...factors,
    set(columns) {
      for (const column of factors.get()) if (!columns.includes(column)) entryOf(reference, column).set("");
      factors.set(columns);
    },
  };
  const numbers = () =>
    features(table()).filter((column) => !table().seen.levels.has(column) || factors.get().includes(column));
  /** @param {string} column */
  const referenceMenu = (column) =>
    menu(`Reference level of ${column}`, entryOf(reference, column), () => [
      ["", "Automatic"],
      ...asChoices(
        [...(table().seen.levels.get(column) ?? [])].sort(new Intl.Collator("en", { numeric: true }).compare),
      ),
    ]);
  /** @type {Binding<string>} */
  const added = {
    field: "interactions",
    get: () => "",
    set: (term) => interactions.set([...interactions.get(), term]),
  };
  /** @returns {Choices} */
  function pairsOfFeatures() {
    const columns = features(table()).slice(0, MAX_COLUMNS_PAIRED);
    const terms = columns.flatMap((first, index) => columns.slice(index + 1).map((second) => `${first}:${second}`));
    return [["", "Choose two columns"], ...asChoices(terms.filter((term) => !interactions.get().includes(term)))];
  }
  return fold(
    "Categories and interactions",
    chips("Numbers that are categories", categories, numbers),
    each(
      () => features(table()).filter((column) => table().seen.levels.has(column) || entryOf(reference, column).get()),
      referenceMenu,
    ),
    chips("Interactions", interactions, () => []),
    menu("Add an interaction", added, pairsOfFeatures, "Lets one column's effect depend on another."),
    columnMenu("Offset column", state, bindTable(state, "offset"), "None"),
  );
}

/** @type {import("../view.js").View} */
export const regressView = {
  name: "regress",
  title: "Find what bears on an outcome",

  initial: () => ({
    source: "table",
    settings: { level: "0.95", method: "", include: "effects" },
    typed: {},
    tables: { table: exampleTable(), file: newTable() },
  }),

  controls: (state) => [
    segments("Give the data as", bindSource(state), [
      ["table", "Paste"],
      ["file", "File"],
    ]),
    when(
      () => state.source === "table",
      pasteBox("Table, as CSV or from a spreadsheet", state, "table"),
      exampleButtons(state),
    ),
    when(() => state.source === "file", fileChooser(state)),
    when(
      () => state.tables[state.source].body,
      outcomeMenu(state),
      chips("Columns to leave out", bindTable(state, "exclude"), () => candidates(state.tables[state.source])),
      modelFold(state),
      rowsFold(state),
      formatFold(state),
    ),
    rule(),
    pair(
      menu("Penalty", bindTable(state, "penalty"), [
        ["", "None"],
        ["firth", "Firth"],
      ]),
      levelMenu(state),
    ),
    fold(
      "More options",
      menu("Intervals", bindSetting(state, "method"), [
        ["", "Automatic"],
        ["wald", "Wald"],
        ["likelihood", "Likelihood"],
      ]),
      checkBox("Show effects in points", bindSetting(state, "include"), { on: "effects", isDefault: true }),
    ),
  ],

  async request(state, call) {
    const own = { model: "logistic", include: state.settings.include, ...intervalFields(state.settings) };
    const request = await tableRequest(state, call, own);
    return { ...request, fields: filledIn({ ...request.fields, ...modelFields(state.tables[state.source]) }) };
  },

  present: presentRegression,
  advise: adviseOnModel,
};
