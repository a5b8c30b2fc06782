// The request that compares groups, from each source of them.
import { Prompt } from "../api.js";
import { readGroups } from "../forms/group-rows.js";
import { readAmount, readCount, readPoints, required } from "../forms/parse.js";
import { intervalFields } from "../forms/settings.js";
import { baselineOf, namedAsBaseline, nameOf } from "../state/groups.js";
import { bindTable, tableOf } from "../state/state.js";
import { absentGroups, entryOf } from "../state/table.js";
import { filledIn, tableRequest, timeFields } from "../table/request.js";
import { groupsOf } from "../table/survey.js";
import { HANDFUL } from "../verdicts/groups.js";

/** @import { Call } from "../api.js" */
/** @import { CompareState, State, Values } from "../state/state.js" */

const UNIFORM_PRIOR = { alpha: 1, beta: 1 };
/** Past this many groups, the checks on each are left out for speed. */
const MOST_GROUPS_IN_FULL = 1000;

/**
 * With every share blank the split is equal. Otherwise each must be there.
 * @param {[name: string, typed: string][]} shares
 * @returns {[string, number][]}
 */
function readShares(shares) {
  const equal = shares.every(([, typed]) => !typed.trim());
  return shares.map(([name, typed]) => [name, equal ? 1 : required(readAmount, typed, `/allocation/${name}`)]);
}

/**
 * Many groups of independent trials get their fair rates, and with no baseline each is set against the rest.
 * @param {Values} settings
 * @param {{count: number, baseline: string | undefined, areIndependent: boolean}} groups
 */
function questionFields({ compare, prior, margin, alternative }, { count, baseline, areIndependent }) {
  const areMany = count > HANDFUL && areIndependent;
  const needsBaseline = readPoints(margin, "/margin") || alternative !== "two-sided";
  return {
    compare: compare || (areMany && !baseline && !needsBaseline ? "rest" : undefined),
    baseline: compare || count < 2 ? undefined : baseline,
    prior: areMany ? "hierarchical" : prior ? UNIFORM_PRIOR : undefined,
    brief: count > MOST_GROUPS_IN_FULL || undefined,
  };
}

/** @param {CompareState} state */
function countsFields({ groups, settings }) {
  const rows = readGroups(groups);
  const chosen = baselineOf(groups) ?? (rows.length === 2 ? rows[0].group : undefined);
  const shares = settings.split && readShares(rows.map(({ group, name }) => [name, group.share]));
  return {
    groups: Object.fromEntries(rows.map(({ name, counts }) => [name, counts])),
    allocation: shares ? Object.fromEntries(shares) : undefined,
    ...questionFields(settings, { count: rows.length, baseline: chosen && nameOf(chosen), areIndependent: true }),
  };
}

/**
 * @param {State} state
 * @param {Call} call
 * @param {Record<string, unknown>} common
 */
async function groupedTableRequest(state, call, common) {
  const table = state.tables[state.source];
  const { group_by, subgroup, strata, baseline, cluster, weight } = table.settings;
  const plain = await tableRequest(state, call, { group_by: [group_by, subgroup].filter(Boolean) });
  if (table.seen.columns.length < 2)
    throw new Prompt({ title: "No groups", detail: "The table needs a column of groups beside the outcomes." });
  if (!group_by)
    throw new Prompt({ title: "Pick a column", detail: "Which column holds the groups?", fields: ["group_by"] });

  const names = await groupsOf(table, plain, call);
  const allocation = bindTable(state, "allocation");
  const planned = [...names, ...absentGroups(table)];
  const question = questionFields(state.settings, {
    count: names.length,
    baseline: baseline || namedAsBaseline(names),
    areIndependent: !cluster && !weight && strata.length === 0,
  });
  const fields = {
    ...question,
    prior: typeof question.prior === "object" ? Object.values(question.prior).join() : question.prior,
    strata,
    allocation: state.settings.split && readShares(planned.map((name) => [name, entryOf(allocation, name).get()])),
    ...timeFields(table.settings),
  };
  return { ...plain, fields: filledIn({ ...plain.fields, ...fields, ...common }) };
}

/**
 * @param {CompareState} state
 * @param {Call} call
 */
export async function comparisonRequest(state, call) {
  const common = { ...intervalFields(state.settings), margin: readPoints(state.settings.margin, "/margin") };
  if (tableOf(state)) return groupedTableRequest(state, call, common);
  if (state.source === "counts") return { path: "fit", fields: { ...countsFields(state), ...common } };
  const cells = Object.entries(state.typed.pairs).map(([cell, typed]) => [
    cell,
    required(readCount, typed, `/pairs/${cell}`),
  ]);
  const baseline = common.alternative && "first";
  return { path: "fit", fields: { pairs: Object.fromEntries(cells), baseline, ...common } };
}
