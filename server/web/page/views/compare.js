// Groups, as counts, pairs or a table, and how to compare them.
import { addBox, asChoices, checkBox, chips, menu, segments, textBox } from "../forms/controls.js";
import { groupRows } from "../forms/group-rows.js";
import { each, fold, note, pair, rule, stack, when } from "../forms/layout.js";
import { INTERVAL_DEFAULTS, levelMenu, methodMenu, sidesMenu, stopEarlyBox } from "../forms/settings.js";
import { fileChooser, pasteBox } from "../forms/table-input.js";
import {
  columnMenu,
  columnsOf,
  formatFold,
  outcomeMenu,
  rowsFold,
  timeFold,
  unitScores,
} from "../forms/table-settings.js";
import { timeOffer } from "../results/offers.js";
import { countsOfTable } from "../state/counts.js";
import { automaticBaseline, liveGroups, namedAsBaseline, nameOf, newGroups } from "../state/groups.js";
import { bindSetting, bindSource, bindTable, bindTyped, tableOf } from "../state/state.js";
import { absentGroups, entryOf, newTable } from "../state/table.js";
import { comparisonRequest } from "./compare-request.js";
import { presentComparison } from "./compare-results.js";

/** @import { Choices } from "../forms/controls.js" */
/** @import { Binding, CompareState, State } from "../state/state.js" */

const EXAMPLE = [
  { name: "control", successes: "48", trials: "400" },
  { name: "new layout", successes: "74", trials: "400" },
  { name: "new wording", successes: "55", trials: "400" },
];
const PAIR_CELLS = { both: "Both", first_only: "First only", second_only: "Second only", neither: "Neither" };
const MAX_GROUPS_OFFERED = 1000;

/** @param {CompareState} state */
function baselineMenus(state) {
  /** @type {Binding<string>} */
  const byIdentity = {
    field: "baseline",
    get() {
      const { baseline, rows } = state.groups;
      return rows.some(({ id, removed }) => removed && id === baseline) ? "automatic" : String(baseline);
    },
    set: (choice) => (state.groups.baseline = choice === "automatic" || choice === "none" ? choice : Number(choice)),
  };
  /** @param {string | undefined} name */
  const automatic = (name) => (name ? `Automatic: ${name}` : "Automatic");
  /** @returns {Choices} */
  function typed() {
    const group = automaticBaseline(state.groups);
    /** @type {Choices} */
    const rows = liveGroups(state.groups).map((row) => [String(row.id), nameOf(row)]);
    return [["automatic", automatic(group && nameOf(group))], ...rows, ["none", "None"]];
  }
  /** @returns {Choices} */
  function inTable() {
    const { groups } = state.tables[state.source].seen;
    return [["", automatic(namedAsBaseline(groups))], ...asChoices(groupsSeen(state))];
  }
  const baseline = bindTable(state, "baseline");
  return stack(
    when(() => state.source === "counts", menu("Baseline", byIdentity, typed)),
    when(
      () => tableOf(state)?.body,
      menu("Baseline", baseline, inTable),
      when(
        () => state.tables[state.source].seen.groups.length > MAX_GROUPS_OFFERED,
        textBox("The menu has the first 1,000. Or type a name", baseline),
      ),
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
  const planned = bindTable(state, "planned");
  return stack(
    when(
      () => state.source === "counts",
      each(() => liveGroups(state.groups).map(nameOf), typedShare, pair),
    ),
    when(
      () => tableOf(state),
      each(() => [...groupsSeen(state), ...absentGroups(state.tables[state.source])], tableShare, pair),
      chips("Planned too", planned, () => []),
      addBox("A planned group with no rows", planned),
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
      checkBox("Compare each with the rest", bindSetting(state, "compare"), { on: "rest" }),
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
  function others() {
    const { outcome, group_by, subgroup } = state.tables[state.source].settings;
    return columnsOf(state).filter((name) => ![outcome, group_by, subgroup].includes(name));
  }
  return stack(
    outcomeMenu(state),
    menu("Group column", bindTable(state, "group_by"), () => [
      ["", "Choose a column"],
      ...asChoices(columnsOf(state)),
      ["_row", "Each row is a group"],
    ]),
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
    timeFold(state),
    formatFold(state),
  );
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

  request: comparisonRequest,
  present: presentComparison,
  offers: [timeOffer],

  /** @param {GroupsReply} reply */
  equivalent(reply, state) {
    const settings = tableOf(state)?.settings;
    if (!settings || settings.cluster || settings.weight || settings.time || settings.strata.length > 0)
      return undefined;
    const absent = state.settings.split ? absentGroups(state.tables[state.source]) : [];
    const groups = [...reply.groups, ...absent.map((name) => ({ name, successes: 0, trials: 0 }))];
    const rows = groups.map(({ name, successes, trials }) => ({
      name,
      successes: String(successes),
      trials: String(trials),
      share: entryOf(bindTable(state, "allocation"), name).get(),
    }));
    return countsOfTable({ groups: newGroups(rows, reply.baseline ?? "") }, reply);
  },
};
