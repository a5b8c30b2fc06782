// What every request about a table has: its body, and the fields of its settings.
import { Prompt } from "../api.js";
import { quoted } from "../format.js";
import { readCounts } from "../forms/parse.js";
import { markersOf } from "../state/table.js";
import { OUTCOME_WORD } from "./paste.js";
import { survey } from "./survey.js";
import { uploadOf } from "./upload.js";

/** @import { ApiRequest, Call, Upload } from "../api.js" */
/** @import { State } from "../state/state.js" */
/** @import { Table, TableSettings } from "../state/table.js" */

/** What the server puts for bytes that are not UTF-8. */
const UNREADABLE = "\ufffd";

/**
 * @param {Record<string, unknown>} fields
 * @returns {Record<string, unknown>} without those that are blank
 */
export function filledIn(fields) {
  return Object.fromEntries(Object.entries(fields).filter(([, value]) => String(value ?? "") !== ""));
}

/**
 * The fields that say how to read a table.
 * @param {TableSettings} settings
 * @param {Upload} upload
 */
function dialectOf(settings, upload) {
  const { header, delimiter, decimal, charset, records, skip, na } = settings;
  const stated = { header, delimiter, decimal, charset, records, case: settings.case, skip: readCounts(skip, "/skip") };
  return filledIn({ ...upload.dialect, ...filledIn(stated), na: na && markersOf(settings) });
}

/**
 * Whether a column's name looks like one more of its cells.
 * @param {Column} column
 */
function isNamedLikeData({ name, kind, labels }) {
  return kind === "outcome" ? OUTCOME_WORD.test(name) : labels.some(({ label }) => label === name);
}

/**
 * Throws the first question that the columns leave open.
 * @param {Table} table
 */
function askAboutColumns({ body, settings, seen: { columns, reply } }) {
  if (settings.outcome) return;
  if (!settings.charset && typeof body !== "string" && columns.some(({ name }) => name.includes(UNREADABLE))) {
    const detail = "Some letters in the names of its columns cannot be read as UTF-8.";
    throw new Prompt({ title: "Pick a character set", detail, fields: ["charset"] });
  }
  const doubtful = reply?.table.header && !settings.header && columns.find(isNamedLikeData);
  if (doubtful) {
    const detail = `${quoted(doubtful.name)} could be the name of a column, or the first of its values.`;
    throw new Prompt({ title: "What is in the first row?", detail, fields: ["header"] });
  }
  if (columns.length > 1)
    throw new Prompt({
      title: "Pick a column",
      detail: "Which column holds the yes/no outcomes?",
      fields: ["outcome"],
    });
}

/**
 * @param {State} state whose source is a table
 * @param {Call} call
 * @param {Record<string, unknown>} own the view's fields
 * @returns {Promise<ApiRequest>}
 */
export async function tableRequest(state, call, own) {
  const table = state.tables[state.source];
  const upload = await uploadOf(state.source, table);
  const dialect = dialectOf(table.settings, upload);
  await survey(table, upload, dialect, call);
  askAboutColumns(table);
  const { outcome, success, failure, missing, trials_column, frequency, weight, where, totals } = table.settings;
  const { cluster, within, reduce, pass_at } = table.settings;
  const units = cluster && {
    cluster: [within, cluster].filter(Boolean),
    reduce,
    pass_at: reduce ? [] : readCounts(pass_at, "/pass_at"),
  };
  const rows = { outcome, success, failure, missing, trials_column, frequency, weight, where, totals };
  return { path: "fit", table: upload, fields: filledIn({ ...rows, ...units, ...dialect, ...own }) };
}

/** @param {TableSettings} settings */
export function timeFields({ time, period, time_format, utc_offset }) {
  return time ? filledIn({ time, period, time_format, utc_offset: utc_offset.trim().replace("−", "-") }) : {};
}

/**
 * The columns that a request reads.
 * @param {ApiRequest} request
 * @param {Reply} reply
 * @returns {string[]}
 */
export function columnsInUse({ fields }, reply) {
  const roles = ["trials_column", "frequency", "weight", "cluster", "offset", "time", "group_by", "strata", "features"];
  const filters = /** @type {TableSettings["where"]} */ (fields.where ?? []);
  return [reply.table?.outcome, ...roles.flatMap((role) => fields[role]), ...filters.map(([name]) => name)].flatMap(
    (name) => (typeof name === "string" ? [name] : []),
  );
}
