// The request that compares groups, from each source of them.
import { Prompt } from "../api.js";
import { readGroups } from "../forms/group-rows.js";
import { readAmount, readCount, readPoints, required } from "../forms/parse.js";
import { intervalFields } from "../forms/settings.js";
import { baselineOf, nameOf } from "../state/groups.js";
import { bindTable, tableOf } from "../state/state.js";
import { entryOf } from "../state/table.js";
import { filledIn, tableRequest } from "../table/request.js";
import { groupsOf } from "../table/survey.js";

/** @import { CompareState, State } from "../state/state.js" */

const UNIFORM_PRIOR = { alpha: 1, beta: 1 };

/**
 * With every share blank the split is equal. Otherwise each must be there.
 * @param {[name: string, typed: string][]} shares
 * @returns {[string, number][]}
 */
function readShares(shares) {
  const equal = shares.every(([, typed]) => !typed.trim());
  return shares.map(([name, typed]) => [name, equal ? 1 : required(readAmount, typed, `/allocation/${name}`)]);
}

/** @param {CompareState} state */
function countsFields({ groups, settings }) {
  const rows = readGroups(groups);
  const chosen = baselineOf(groups) ?? (rows.length === 2 ? rows[0].group : undefined);
  const shares = settings.split && readShares(rows.map(({ group, name }) => [name, group.share]));
  return {
    groups: Object.fromEntries(rows.map(({ name, counts }) => [name, counts])),
    baseline: chosen && rows.length > 1 && !settings.compare ? nameOf(chosen) : undefined,
    allocation: shares ? Object.fromEntries(shares) : undefined,
    prior: settings.prior ? UNIFORM_PRIOR : undefined,
    compare: settings.compare || undefined,
  };
}

/**
 * @param {State} state
 * @param {AbortSignal} signal
 * @param {Record<string, unknown>} common
 */
async function groupedTableRequest(state, signal, common) {
  const table = state.tables[state.source];
  const { group_by, subgroup, strata, baseline } = table.settings;
  const { compare, prior, split } = state.settings;
  const plain = await tableRequest(state, signal, { group_by: [group_by, subgroup].filter(Boolean) });
  if (table.seen.columns.length < 2)
    throw new Prompt({ title: "No groups", detail: "The table needs a column of groups beside the outcomes." });
  if (!group_by)
    throw new Prompt({ title: "Pick a column", detail: "Which column holds the groups?", pointer: "/group_by" });

  // Shares, and the baseline that some questions must name, cannot be asked for until the groups are known.
  const needsNames = split || (!baseline && (common.margin || common.alternative));
  const names = needsNames ? await groupsOf(table, plain, signal) : [];
  const allocation = bindTable(state, "allocation");
  const shares = split ? readShares(names.map((name) => [name, entryOf(allocation, name).get()])) : [];
  const fields = {
    strata,
    baseline: compare ? "" : baseline,
    compare,
    prior: prior && Object.values(UNIFORM_PRIOR).join(),
    allocation: shares.map(([name, share]) => `${name}:${share}`),
  };
  return { ...plain, fields: filledIn({ ...plain.fields, ...fields, ...common }) };
}

/**
 * @param {CompareState} state
 * @param {AbortSignal} signal
 */
export async function comparisonRequest(state, signal) {
  const common = { ...intervalFields(state.settings), margin: readPoints(state.settings.margin, "/margin") };
  if (tableOf(state)) return groupedTableRequest(state, signal, common);
  if (state.source === "counts") return { path: "fit", fields: { ...countsFields(state), ...common } };
  const cells = Object.entries(state.typed.pairs).map(([cell, typed]) => [
    cell,
    required(readCount, typed, `/pairs/${cell}`),
  ]);
  const baseline = common.alternative && "first";
  return { path: "fit", fields: { pairs: Object.fromEntries(cells), baseline, ...common } };
}
