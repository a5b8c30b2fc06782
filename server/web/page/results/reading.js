// How the server read a table: the rows used, those left out and why, and what counted as a success.
import { button, element } from "../dom.js";
import { formatCount, formatCountOf, formatList, formatNumber, quoted } from "../format.js";
import { columnOf, markersOf, markersText } from "../state/table.js";
import { firstRows } from "./first-rows.js";
import { card, factList } from "./parts.js";

/** @import { Table, TableSettings } from "../state/table.js" */
/** @import { Context } from "../view.js" */
/** @import { Fact } from "./parts.js" */

/** @type {Record<string, string>} */
const FORMATS = {
  csv: "Text",
  jsonl: "JSON Lines",
  records: "JSON records",
  columns: "JSON columns",
  files: "Each file by its own type",
  matrix: "A JSON matrix",
};
const MOST_LABELS = 8;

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
  const keep = () => change(() => (settings.na = markersText(others)));
  const mayBeLabel = entry.value && entry.column !== read.outcome;
  return element(
    "div",
    {},
    `${leftOutText(entry)} `,
    mayBeLabel && button(`Keep ${quoted(entry.value)} as a label`, keep, { className: "link" }),
  );
}

/**
 * Names the labels that the filter drops, since a later table may have some that nobody has seen.
 * @param {TableReading} read
 * @param {Table} table
 */
function filteredText({ filtered }, table) {
  const { where } = table.settings;
  const dropped = [...new Set(where.map(([name]) => name))].flatMap((name) => {
    const column = columnOf(table, name);
    if (!column || column.more_labels) return [];
    const kept = new Set(where.flatMap(([key, label]) => (key === name ? [label] : [])));
    const labels = column.labels.flatMap(({ label }) => (kept.has(label) ? [] : [quoted(label)]));
    if (column.missing > 0) labels.push("blanks");
    return labels.length > 0 ? [`${formatList(labels, MOST_LABELS)} in ${quoted(name)}`] : [];
  });
  return [formatCountOf(filtered ?? 0, "row"), dropped.join("; ")].filter(Boolean).join(": ");
}

/** @param {TableReading} read */
function formatText({ format, delimiter, decimal }) {
  return format === "csv" ? `${FORMATS.csv} split by ${delimiter}s, with decimal ${decimal}s` : FORMATS[format];
}

/**
 * @param {TableReading} read
 * @param {TableSettings} settings
 * @returns {Fact[]}
 */
function outcomeFacts({ outcome, success, failure }, { trials_column, missing }) {
  if (outcome === null) return [];
  if (trials_column) return [["Successes", `The count in ${quoted(outcome)}, out of ${quoted(trials_column)}`]];
  /** @param {string[] | null} labels */
  const text = (labels) =>
    labels?.length ? `${formatList(labels.map(quoted), MOST_LABELS)} in ${quoted(outcome)}` : "No row";
  return [
    ["Success", text(success)],
    ["Failure", missing ? `A blank${failure?.length ? `, or ${text(failure)}` : ""}` : text(failure)],
  ];
}

/**
 * @param {Reply} reply
 * @param {Context} context
 * @param {Fact[]} [own] those of the view
 */
export function readingCard({ table: read, time_format, utc_offset }, context, own = []) {
  if (!read) return null;
  const table = context.state.tables[context.state.source];
  const { settings, body } = table;
  const files = typeof body === "string" ? [] : body.map(({ name }) => name);
  const leftOut = read.left_out.map((entry) => leftOutLine(entry, read, context));
  return card(
    "How the table was read",
    factList("reading", [
      files.length > 1 && ["Files", files.join(", ")],
      ["Rows used", `${formatCount(read.rows_used)} of ${formatCount(read.rows)}`],
      leftOut.length > 0 && ["Left out", element("div", {}, ...leftOut)],
      settings.where.length > 0 && ["Filtered out", filteredText(read, table)],
      settings.totals !== "" && ["Totals", "Every row is counted, even one that adds up others"],
      settings.skip !== "" && ["Lines skipped", settings.skip],
      ...outcomeFacts(read, settings),
      settings.frequency !== "" && ["Frequency", `Each row counts as often as ${quoted(settings.frequency)} says`],
      settings.weight !== "" && ["Weights", quoted(settings.weight)],
      Boolean(time_format) && [
        "Times",
        `${quoted(settings.time)}, read as ${time_format}; any with a zone are put at UTC${utc_offset}`,
      ],
      ...own,
      ["Format", formatText(read)],
    ]),
    firstRows(table, context.change),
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
