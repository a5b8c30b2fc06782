// Asks the server what a table holds, for the controls to offer.
import { send } from "../api.js";
import { columnOf, labelsOf } from "../state/table.js";

/** @import { ApiRequest, Call, Upload } from "../api.js" */
/** @import { Table } from "../state/table.js" */

/**
 * @param {Table} table
 * @param {Upload} upload
 * @param {Record<string, unknown>} dialect the fields that say how to read it
 * @param {Call} call
 */
export async function survey({ seen }, upload, dialect, call) {
  if (seen.dialect === JSON.stringify(dialect)) return;
  seen.dialect = undefined;
  /** @type {ColumnsReply} */
  const reply = await send({ path: "columns", fields: dialect, table: upload }, call);
  Object.assign(seen, { reply, columns: reply.columns, dialect: JSON.stringify(dialect) });
}

/**
 * The groups that a request would find: the labels of its column if those are all known, or else by sending it.
 * @param {Table} table
 * @param {ApiRequest} request
 * @param {Call} call
 */
export async function groupsOf(table, request, call) {
  const { settings, seen } = table;
  const { group_by, subgroup, where } = settings;
  const grouping = JSON.stringify([seen.dialect, group_by, subgroup, where]);
  if (seen.grouping === grouping) return seen.groups;
  if (subgroup || where.length > 0 || columnOf(table, group_by)?.more_labels !== false) {
    /** @type {GroupsReply} */
    const reply = await send({ ...request, fields: { ...request.fields, brief: true } }, call);
    seen.groups = reply.groups.map(({ name }) => name);
  } else {
    seen.groups = labelsOf(table, group_by);
  }
  seen.groups.sort(new Intl.Collator("en", { numeric: true }).compare);
  seen.grouping = grouping;
  return seen.groups;
}

/**
 * Only a fit tells which columns it took as categories.
 * @param {Table} table
 * @param {LogisticReply} reply
 */
export function learnLevels({ seen }, { features }) {
  const factors = features.flatMap(({ name, reference, terms }) =>
    reference == null ? [] : [{ name, levels: [reference, ...terms.map((term) => term.slice(`${name}=`.length))] }],
  );
  seen.levels = new Map(factors.map(({ name, levels }) => [name, levels]));
}
