// How the server read a table: the rows used, those left out and why, and what counted as a success.
import { button, element } from "../dom.js";
import { formatCount, formatCountOf, formatList, formatNumber, quoted } from "../format.js";
import { tableOf } from "../state/state.js";
import { markersOf } from "../state/table.js";
import { card, factList } from "./parts.js";

/** @import { TableSettings } from "../state/table.js" */
/** @import { Context } from "../view.js" */
/** @import { Fact } from "./parts.js" */

/** @type {Record<string, string>} */
const FORMATS = {
  csv: "Text",
  jsonl: "JSON Lines",
  records: "JSON records",
  columns: "JSON columns",
  matrix: "A JSON matrix",
};
const MOST_LABELS = 8;
/** As R, pandas, SQL and a pivot table name a column of frequencies. */
const TALLY_NAME = /^(n|freq|frequency|counts?|count\(.*\)|count of .*)$/i;

/** @param {LeftOut} entry */
export function leftOutText({ column, value, rows }) {
  return `${formatCountOf(rows, "row")} where ${quoted(column)} is ${value ? quoted(value) : "blank"}`;
}

/**
 * Offers to keep a marker in a column of labels, where it may be a name, such as a region called NA.
 * @param {LeftOut} entry
 * @param {TableReading} read
 * @param {Context} context
 */
function leftOutLine(entry, read, { state, change }) {
  const { settings } = state.tables[state.source];
  const others = markersOf(settings).filter((marker) => marker.toLowerCase() !== entry.value.toLowerCase());
  const keep = () => change(() => (settings.na = others.join(", ")));
  const mayBeLabel = entry.value && entry.column !== read.outcome;
  return element(
    "div",
    {},
    `${leftOutText(entry)} `,
    mayBeLabel && button(`Keep ${quoted(entry.value)} as a label`, keep, { className: "link" }),
  );
}

/** @param {TableReading} read */
function formatText({ format, delimiter, decimal, header }) {
  if (format !== "csv") return FORMATS[format];
  const firstRow = header ? "the first row names the columns" : "no row names the columns, so they are x1, x2…";
  return `${FORMATS.csv} split by ${delimiter}s, with decimal ${decimal}s; ${firstRow}`;
}

/**
 * @param {TableReading} read
 * @param {TableSettings} settings
 * @returns {Fact[]}
 */
function outcomeFacts({ outcome, success, failure }, { trials_column }) {
  if (outcome === null) return [];
  if (trials_column) return [["Successes", `The count in ${quoted(outcome)}, out of ${quoted(trials_column)}`]];
  /** @param {string[] | null} labels */
  const text = (labels) =>
    labels?.length ? `${formatList(labels.map(quoted), MOST_LABELS)} in ${quoted(outcome)}` : "No row";
  return [
    ["Success", text(success)],
    ["Failure", text(failure)],
  ];
}

/**
 * @param {Reply} reply
 * @param {Context} context
 * @param {Fact[]} [own] those of the view
 */
export function readingCard({ table: read }, context, own = []) {
  if (!read) return null;
  const { settings } = context.state.tables[context.state.source];
  const leftOut = read.left_out.map((entry) => leftOutLine(entry, read, context));
  return card(
    "How the table was read",
    factList("reading", [
      ["Rows used", `${formatCount(read.rows_used)} of ${formatCount(read.rows)}`],
      leftOut.length > 0 && ["Left out", element("div", {}, ...leftOut)],
      settings.where.length > 0 && ["Filtered out", formatCountOf(read.filtered ?? 0, "row")],
      settings.skip !== "" && ["Lines skipped", settings.skip],
      ...outcomeFacts(read, settings),
      settings.frequency !== "" && ["Frequency", `Each row counts as often as ${quoted(settings.frequency)} says`],
      settings.weight !== "" && ["Weights", quoted(settings.weight)],
      ...own,
      ["Format", formatText(read)],
    ]),
  );
}

/**
 * A table of frequencies reads without fault as a few trials, so a column that is named as a tally is asked about.
 * @param {Context} context
 */
export function tallyQuestion({ state, change }) {
  const table = tableOf(state);
  if (!table) return null;
  const { settings, seen } = table;
  if (settings.frequency || settings.trials_column || settings.weight) return null;
  const inUse = Object.values(settings).flat();
  const column = seen.columns.find((name) => TALLY_NAME.test(name) && !inUse.includes(name));
  if (!column || seen.columns.length < 2) return null;
  const count = () => change(() => (settings.frequency = column));
  return element(
    "p",
    { className: "question" },
    `Each row counted once. Does ${quoted(column)} say how often it occurred? `,
    button(`Take ${quoted(column)} as the frequency`, count, { className: "link" }),
  );
}

/**
 * @param {Pick<Schemas["Group"], "clusters" | "trials">} sample
 * @returns {string} how many units it has, and what they are worth
 */
export function unitsText({ clusters, trials }) {
  if (!clusters) return "";
  const worth = `their ${formatCountOf(trials, "trial")} are worth ${formatNumber(clusters.effective_trials)} independent ones`;
  return `${formatCountOf(clusters.count, "unit")}; ${worth}`;
}
