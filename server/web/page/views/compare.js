// Groups, as counts, pairs or a table, and how to compare them.
import { Prompt } from "../api.js";
import { asChoices, checkBox, chips, menu, segments, textBox } from "../forms/controls.js";
import { groupRows, readGroups } from "../forms/group-rows.js";
import { each, fold, note, pair, rule, stack, when } from "../forms/layout.js";
import { readAmount, readCount, readPoints, required } from "../forms/parse.js";
import {
  INTERVAL_DEFAULTS,
  intervalFields,
  levelMenu,
  methodMenu,
  sidesMenu,
  stopEarlyBox,
} from "../forms/settings.js";
import { fileChooser, pasteBox } from "../forms/table-input.js";
import { columnMenu, columnsOf, formatFold, outcomeMenu, rowsFold, unitScores } from "../forms/table-settings.js";
import { baselineOf, liveGroups, nameOf, newGroups } from "../state/groups.js";
import { bindSetting, bindSource, bindTable, bindTyped, tableOf } from "../state/state.js";
import { entryOf, newTable } from "../state/table.js";
import { filledIn, tableRequest } from "../table/request.js";
import { groupsOf } from "../table/survey.js";
import { presentComparison } from "./compare-results.js";

/** @import { Choices } from "../forms/controls.js" */
/** @import { GroupList } from "../state/groups.js" */
/** @import { Binding, State } from "../state/state.js" */

/** @typedef {State & {groups: GroupList}} CompareState */

const EXAMPLE = [
  { name: "control", successes: "48", trials: "400" },
  { name: "new layout", successes: "74", trials: "400" },
  { name: "new wording", successes: "55", trials: "400" },
];
const PAIR_CELLS = { both: "Both", first_only: "First only", second_only: "Second only", neither: "Neither" };
const MAX_GROUPS_OFFERED = 1000;
const UNIFORM_PRIOR = { alpha: 1, beta: 1 };

/** @param {CompareState} state */
function baselineMenus(state) {
  /** @type {Binding<string>} */
  const byIdentity = {
    field: "baseline",
    get: () => String(baselineOf(state.groups)?.id ?? ""),
    set: (id) => (state.groups.baseline = id ? Number(id) : null),
  };
  /** @returns {Choices} */
  const typed = () => liveGroups(state.groups).map((group) => [String(group.id), nameOf(group)]);
  return stack(
    when(
      () => state.source === "counts",
      menu("Baseline", byIdentity, () => [["", "Automatic"], ...typed()]),
    ),
    when(
      () => tableOf(state),
      menu("Baseline", bindTable(state, "baseline"), () => [["", "Automatic"], ...asChoices(groupsSeen(state))]),
    ),
  );
}

/** @param {State} state */
function groupsSeen(state) {
  return tableOf(state)?.seen.groups.slice(0, MAX_GROUPS_OFFERED) ?? [];
}

/** @param {CompareState} state */
function shareBoxes(state) {
  /** @type {(name: string, binding: Binding<string>) => import("../forms/controls.js").Control} */
  const shareBox = (name, binding) =>
    textBox(`Share of ${name}`, binding, { inputMode: "decimal", placeholder: "Equal" });
  /** @param {string} name */
  function typedShare(name) {
    const group = () => liveGroups(state.groups).filter((row) => nameOf(row) === name)[0];
    return shareBox(name, {
      field: `allocation/${name}`,
      get: () => group().share,
      set: (text) => (group().share = text),
    });
  }
  /** @param {string} name */
  const tableShare = (name) =>
    shareBox(name, { ...entryOf(bindTable(state, "allocation"), name), field: `allocation/${name}` });
  return stack(
    when(
      () => state.source === "counts",
      each(() => liveGroups(state.groups).map(nameOf), typedShare, pair),
    ),
    when(
      () => tableOf(state),
      each(() => groupsSeen(state), tableShare, pair),
    ),
  );
}

/** @param {CompareState} state */
function moreOptions(state) {
  const independent = () => state.source !== "pairs";
  const split = bindSetting(state, "split");
  return fold(
    "More options",
    stopEarlyBox(state),
    when(
      independent,
      checkBox("Show the chance to be best", bindSetting(state, "prior"), { on: "uniform" }),
      checkBox("Compare every pair of groups", bindSetting(state, "compare"), { on: "all" }),
      checkBox("Check the planned split", split, { on: "planned" }),
      when(split.get, shareBoxes(state)),
    ),
    pair(
      textBox("Margin, in points", bindSetting(state, "margin"), { placeholder: "0" }),
      sidesMenu(state, "Ahead only", "Behind only"),
    ),
    note("A margin of −2 asks whether a group is at most 2 points behind the baseline."),
  );
}

/** @param {CompareState} state */
function tableControls(state) {
  const others = () => columnsOf(state).filter((name) => name !== tableOf(state)?.settings.outcome);
  return stack(
    outcomeMenu(state),
    columnMenu("Group column", state, bindTable(state, "group_by"), "Choose a column"),
    rowsFold(state, unitScores(state)),
    fold(
      "Subgroups and strata",
      columnMenu("Split each group by", state, bindTable(state, "subgroup"), "None"),
      chips(
        "Compare within strata of",
        bindTable(state, "strata"),
        others,
        "Like is compared with like, and then pooled.",
      ),
    ),
    formatFold(state),
  );
}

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

/** @type {import("../view.js").View<CompareState>} */
export const compareView = {
  name: "compare",
  title: "Compare groups",

  initial: () => ({
    source: "counts",
    settings: { ...INTERVAL_DEFAULTS, margin: "", prior: "", compare: "", split: "" },
    groups: newGroups(EXAMPLE),
    typed: { pairs: { both: "412", first_only: "23", second_only: "41", neither: "124" } },
    tables: { table: newTable(), file: newTable() },
  }),

  controls: (state) => [
    segments("Give the data as", bindSource(state), [
      ["counts", "Counts"],
      ["pairs", "Pairs"],
      ["table", "Paste"],
      ["file", "File"],
    ]),
    when(
      () => state.source === "counts",
      groupRows(() => state.groups),
    ),
    when(
      () => state.source === "pairs",
      note("Two attempts at the same items, such as two models on one set of questions. Count the successes."),
      pair(
        ...Object.entries(PAIR_CELLS).map(([cell, label]) =>
          textBox(label, { ...bindTyped(state, cell), field: `pairs/${cell}` }, { inputMode: "numeric" }),
        ),
      ),
    ),
    when(() => state.source === "table", pasteBox("Table, as CSV or from a spreadsheet", state, "table")),
    when(() => state.source === "file", fileChooser(state)),
    when(() => tableOf(state)?.body, tableControls(state)),
    rule(),
    when(() => state.source !== "pairs" && !state.settings.compare, baselineMenus(state)),
    methodMenu(state),
    levelMenu(state),
    moreOptions(state),
  ],

  async request(state, signal) {
    const common = { ...intervalFields(state.settings), margin: readPoints(state.settings.margin, "/margin") };
    if (tableOf(state)) return groupedTableRequest(state, signal, common);
    if (state.source === "counts") return { path: "fit", fields: { ...countsFields(state), ...common } };
    const cells = Object.entries(state.typed.pairs).map(([cell, typed]) => [
      cell,
      required(readCount, typed, `/pairs/${cell}`),
    ]);
    const baseline = common.alternative && "first";
    return { path: "fit", fields: { pairs: Object.fromEntries(cells), baseline, ...common } };
  },

  present: presentComparison,

  /** @param {GroupsReply} reply */
  equivalent({ groups, comparisons }, state) {
    const settings = tableOf(state)?.settings;
    if (!settings || settings.cluster || settings.weight || settings.strata.length > 0) return undefined;
    const rows = groups.map(({ name, successes, trials }) => ({
      name,
      successes: String(successes),
      trials: String(trials),
      share: entryOf(bindTable(state, "allocation"), name).get(),
    }));
    return { ...state, source: "counts", groups: newGroups(rows, comparisons?.[0]?.baseline ?? "") };
  },
};
