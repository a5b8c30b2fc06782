// What every request about a table has: its body, and the fields of its settings.
import { Prompt } from "../api.js";
import { readCounts } from "../forms/parse.js";
import { survey } from "./survey.js";
import { uploadOf } from "./upload.js";

/** @import { State } from "../state/state.js" */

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
 * @param {State} state whose source is a table
 * @param {AbortSignal} signal
 * @param {Record<string, unknown>} own the view's fields
 * @returns {Promise<import("../api.js").ApiRequest>}
 */
export async function tableRequest(state, signal, own) {
  const table = state.tables[state.source];
  const { delimiter, decimal, charset, skip, totals, na, where } = table.settings;
  const { outcome, success, failure, trials_column, frequency, cluster, reduce, pass_at, weight } = table.settings;
  const upload = await uploadOf(state.source, table);
  const header = table.settings.header || (upload.lacksHeader ? "false" : "");
  const dialect = filledIn({ header, delimiter, decimal, charset, skip: readCounts(skip, "/skip"), totals, na });
  await survey(table, upload, dialect, signal);
  if (!outcome && !charset && state.source === "file" && table.seen.columns.join().includes(UNREADABLE)) {
    const detail = "Some letters in the names of its columns cannot be read as UTF-8.";
    throw new Prompt({ title: "Pick a character set", detail, pointer: "/charset" });
  }
  if (!outcome && table.seen.columns.length > 1) {
    const detail = "Which column holds the yes/no outcomes?";
    throw new Prompt({ title: "Pick a column", detail, pointer: "/outcome" });
  }
  const units = cluster && { cluster, reduce, pass_at: reduce ? [] : readCounts(pass_at, "/pass_at") };
  const fields = { outcome, success, failure, trials_column, frequency, weight, where, ...units, ...dialect, ...own };
  return { path: "fit", table: upload, fields: filledIn(fields) };
}
