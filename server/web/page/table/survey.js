// Learns a table's columns and labels from the server, which lists them in its replies and refusals.
import { Problem, send } from "../api.js";
import { HEAD_BYTES } from "./upload.js";

/** @import { ApiRequest, Upload } from "../api.js" */
/** @import { Table } from "../state/table.js" */

/** A filter on this matches no row, and the refusal lists the labels that the column does have. */
const NO_SUCH_LABEL = "(list the labels)";

/**
 * The first whole lines, so that a large file is not uploaded just for the names of its columns.
 * @param {Upload} upload
 * @returns {Promise<Upload>}
 */
async function headOf(upload) {
  const { body, headers } = upload;
  const byLines = headers["Content-Type"] !== "application/json" && !headers["Content-Encoding"];
  if (!byLines || typeof body === "string" || body.size <= HEAD_BYTES) return upload;
  const bytes = new Uint8Array(await body.slice(0, HEAD_BYTES).arrayBuffer());
  return { headers, body: body.slice(0, bytes.lastIndexOf("\n".charCodeAt(0)) + 1 || body.size) };
}

/**
 * Asked to fit a table with no outcome named, the server lists its columns, or answers for the only one.
 * @param {Upload} upload
 * @param {Record<string, unknown>} dialect
 * @param {AbortSignal} signal
 * @returns {Promise<string[]>}
 */
async function columnsOf(upload, dialect, signal) {
  const head = await headOf(upload);
  /** @param {Upload} table */
  async function ask(table) {
    try {
      const reply = await send({ path: "fit", fields: dialect, table }, signal);
      return reply.table ? [reply.table.outcome] : [];
    } catch (problem) {
      if (problem instanceof Problem && problem.refusal.columns) return problem.refusal.columns;
      throw problem;
    }
  }
  return ask(head).catch((problem) => {
    // The cut may have fallen inside a cell or a character.
    if (head !== upload && problem.refusal?.code === "malformed_body") return ask(upload);
    throw problem;
  });
}

/**
 * The columns that only hold others, as "score" holds "score.ok". pandas names a second "x" "x.1", which is no path.
 * @param {string[]} columns
 * @param {Upload} upload
 */
function objectsAmong(columns, { headers }) {
  if (!headers["Content-Type"].includes("json")) return [];
  const parents = new Set(columns.map((column) => column.match(/^(.*)\.(?!\d+$)[^.]+$/)?.[1]));
  return columns.filter((column) => parents.has(column));
}

/**
 * Asks for what the controls need and do not have yet: the columns, and the labels of those that filter.
 * @param {Table} table
 * @param {Upload} upload
 * @param {Record<string, unknown>} dialect the fields that say how to read it
 * @param {AbortSignal} signal
 */
export async function survey(table, upload, dialect, signal) {
  const { seen } = table;
  if (seen.dialect !== JSON.stringify(dialect)) {
    const columns = [...new Set(await columnsOf(upload, dialect, signal))];
    seen.objects = objectsAmong(columns, upload);
    seen.columns = columns.filter((column) => !seen.objects.includes(column));
    seen.labels.clear();
    seen.dialect = JSON.stringify(dialect);
  }
  for (const column of filterColumns(table).filter((name) => !seen.labels.has(name))) {
    const fields = { ...dialect, outcome: column, where: `${column}:${NO_SUCH_LABEL}` };
    await send({ path: "fit", fields, table: upload }, signal).catch((problem) => {
      if (!problem.refusal?.labels) throw problem;
      seen.labels.set(column, problem.refusal.labels);
    });
  }
}

/**
 * The groups that a request would find. It is sent only if it may find others than the last one did.
 * @param {Table} table
 * @param {ApiRequest} request
 * @param {AbortSignal} signal
 */
export async function groupsOf(table, request, signal) {
  const grouping = JSON.stringify({ ...table.settings, allocation: [], baseline: "" });
  if (table.seen.grouping !== grouping) {
    learnFrom(table, await send(request, signal));
    table.seen.grouping = grouping;
  }
  return table.seen.groups;
}

/**
 * The columns that filter the rows, and the one that is about to.
 * @param {Table} table
 */
export function filterColumns({ settings, filtering, seen }) {
  return seen.columns.filter(
    (column) => column === filtering || settings.where.some((entry) => entry.startsWith(`${column}:`)),
  );
}

/**
 * @param {Table} table
 * @param {string} column
 * @param {string[]} labels
 */
function addLabels({ seen }, column, labels) {
  seen.labels.set(column, [...new Set([...(seen.labels.get(column) ?? []), ...labels])]);
}

/**
 * @param {Table} table
 * @param {Problem | AnyReply} answer
 */
export function learnFrom(table, answer) {
  if (answer instanceof Problem) {
    const { column, labels } = answer.refusal;
    if (column !== undefined && labels) addLabels(table, column, labels);
    return;
  }
  const { table: read, groups, features } = answer;
  if (read?.outcome) addLabels(table, read.outcome, [...(read.success ?? []), ...(read.failure ?? [])]);
  if (groups) table.seen.groups = groups.map(({ name }) => name);
  if (features) table.seen.levels = new Map(features.flatMap(levelsOf));
}

/**
 * @param {Feature} feature
 * @returns {[string, string[]][]} nothing, unless it is a factor
 */
function levelsOf({ name, reference, terms }) {
  if (reference == null) return [];
  return [[name, [reference, ...terms.map((term) => term.slice(`${name}=`.length))]]];
}
