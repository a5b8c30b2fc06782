// A comparison's answer: the verdict, each group's rate, and the differences.
import { element } from "../dom.js";
import {
  formatChange,
  formatCount,
  formatCountOf,
  formatLevel,
  formatNumber,
  formatPercent,
  formatPValue,
  formatWithRange,
  pEquals,
  quoted,
} from "../format.js";
import { shortName } from "../methods.js";
import { forestPlot, POINTS, RATES } from "../plots/forest.js";
import { card, cardsOf, factList, folded, hint, summary, table } from "../results/parts.js";
import { readingCard, unitsText } from "../results/reading.js";
import { warningList } from "../results/warnings.js";
import { namedAsBaseline } from "../state/groups.js";
import { tableOf } from "../state/state.js";
import { sideOf, usesEffectiveTrials } from "../verdicts/common.js";
import { decidingPValue, isAgainstRest, isEveryPair, settledSide, shortVerdict } from "../verdicts/comparison.js";
import { clearestFirst, groupsVerdict, HANDFUL } from "../verdicts/groups.js";
import { name } from "../words.js";
import { funnelCard, manyGroupsCard } from "./compare-many.js";
import { groupsOverTimeCards, soFarCards } from "./compare-time.js";

/** @import { Context } from "../view.js" */

/** @type {Record<string, string>} */
const METHOD_NOTES = {
  melded: "The intervals are melded from each group's own, and each p-value is from the test that they invert.",
  "miettinen-nurminen": "The intervals and p-values are from the Miettinen-Nurminen score test.",
  tango: "The intervals and p-values are from Tango's score test for pairs.",
  anytime: "The intervals and p-values hold however often you look.",
  "mantel-haenszel": "The estimates are Mantel and Haenszel's, and the difference is tested by a stratified score.",
};

/**
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
function labelOf({ group, baseline }, reply) {
  return reply.baseline === null && baseline !== null ? `${group} against ${baseline}` : group;
}

/**
 * Says so where the baseline was picked by its name, unless it is the first of the typed groups anyway.
 * @param {GroupsReply} reply
 * @param {Context} context
 */
function baselineNote({ baseline, groups }, { state }) {
  const table = tableOf(state);
  const isAutomatic = table ? !table.settings.baseline : state.groups?.baseline === "automatic";
  if (!baseline || !isAutomatic || !namedAsBaseline([baseline]) || (!table && groups[0].name === baseline)) return null;
  return hint(`${quoted(baseline)} is the baseline because of its name. The form can pick another.`);
}

/**
 * @param {GroupsReply} reply
 * @param {Context} context
 */
function summaryCard(reply, context) {
  const { allocation, groups, warnings } = reply;
  const splitFits = allocation && groups.length > 1 && !warnings.some(({ code }) => code === "sample_ratio");
  return summary(
    groupsVerdict(reply, context.asked),
    warningList(reply, context.asked.method === "wald"),
    baselineNote(reply, context),
    splitFits && hint("The groups' sizes fit the planned split."),
  );
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
function groupsCard({ groups: given, baseline, level }, asked) {
  const groups = given.length > HANDFUL ? [...given].sort((a, b) => (b.p_hat ?? -1) - (a.p_hat ?? -1)) : given;
  const rows = groups.map((group) => ({
    label: group.name,
    note: `${formatCount(group.successes)} of ${formatCount(group.trials)}${group.name === baseline ? " · baseline" : ""}`,
    estimate: group.p_hat,
    bounds: group.interval,
    muted: group.name === baseline,
  }));
  const method = shortName(
    asked.method ?? "exact",
    groups.some((group) => usesEffectiveTrials(group, asked)),
  );
  return card(
    "Each group's rate",
    forestPlot("Rates", rows, RATES),
    hint(`${formatLevel(level)} intervals (${method}). Two may overlap though their groups differ.`),
    groups.length <= HANDFUL &&
      folded(
        "Figures as a table",
        table("Groups", groups, {
          Group: (group) => name(group.name),
          Successes: ({ successes }) => formatCount(successes),
          Trials: ({ trials }) => formatCount(trials),
          Rate: ({ p_hat, interval }) => formatWithRange(interval && { ...interval, estimate: p_hat }, formatPercent),
        }),
      ),
  );
}

/**
 * @param {Comparison[]} comparisons
 * @param {GroupsReply} reply
 */
function detailsOf(comparisons, reply) {
  const { homogeneity, allocation } = reply;
  const several = comparisons.length > 1;
  /** @type {(member: keyof Comparison) => boolean} */
  const has = (member) => comparisons.some((comparison) => comparison[member] != null);
  /** @type {(kind: "holm" | "fdr" | "exact") => (comparison: Comparison) => string} */
  const pValue = (kind) => (each) =>
    formatPValue({ p_value: each[`p_value_${kind}`], log_p_value: each[`log_p_value_${kind}`] });
  return folded(
    "Details",
    table("Comparisons", comparisons, {
      Group: (each) => name(labelOf(each, reply)),
      "Difference, in points": ({ difference }) => formatWithRange(difference, formatChange),
      Ratio: has("ratio") && (({ ratio }) => formatWithRange(ratio)),
      "Odds ratio": has("odds_ratio") && (({ odds_ratio }) => formatWithRange(odds_ratio)),
      [several ? "p-value, alone" : "p-value"]: formatPValue,
      "Adjusted (Holm)": several && pValue("holm"),
      "False discovery rate": several && pValue("fdr"),
      [has("pairs") ? "McNemar's" : "Fisher's"]: has("p_value_exact") && pValue("exact"),
    }),
    factList("details", [
      homogeneity && [`Pearson's χ², ${formatCount(homogeneity.df)} df`, formatNumber(homogeneity.statistic)],
      homogeneity && ["p-value of equal rates", formatPValue(homogeneity)],
      allocation && ["p-value of the planned split", formatPValue(allocation)],
    ]),
    hint(METHOD_NOTES[comparisons[0].method]),
  );
}

/**
 * @param {Comparison[]} comparisons
 * @param {GroupsReply} reply
 */
function differencesCard(comparisons, reply) {
  if (comparisons.length === 0) return null;
  const several = comparisons.length > 1;
  const rows = comparisons.map((each) => ({
    label: labelOf(each, reply),
    note: shortVerdict(each, reply) + (several ? ` · ${decidingPValue(each, reply)}` : ""),
    estimate: each.difference.estimate,
    bounds: each.difference,
    muted: !settledSide(each, reply),
  }));
  const against = isAgainstRest(reply) ? "from the rest" : "from the baseline";
  return card(
    `The difference ${isEveryPair(reply) ? "in each pair" : against}`,
    forestPlot("Differences", rows, POINTS, reply.margin ?? 0),
    hint(
      `${formatLevel(reply.level)} intervals, in percentage points. `,
      several && "Each interval stands alone, and the verdicts and p-values allow for their number.",
    ),
    detailsOf(comparisons, reply),
  );
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
function bestCard({ groups, comparisons, baseline }, asked) {
  const ranked = groups.flatMap(({ name, posterior }) =>
    posterior?.probability_best == null ? [] : [{ name, best: posterior.probability_best }],
  );
  if (ranked.length < 2) return null;
  ranked.sort((a, b) => b.best - a.best);
  const versus = new Map(comparisons.map(({ group, posterior }) => [group, posterior?.probability_greater]));
  const start =
    asked.prior === "hierarchical"
      ? "with a prior that is learnt from all the groups"
      : "from a start at which every rate is equally likely";
  return card(
    "The chance to be best",
    table("Chances", ranked, {
      Group: (row) => name(row.name),
      "Highest rate": (row) => formatPercent(row.best),
      "Above baseline": baseline !== null && ((row) => formatPercent(versus.get(row.name))),
    }),
    hint(`Bayesian chances, ${start}. They are not p-values.`),
  );
}

/**
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
function strataCard(comparison, reply) {
  const { strata = [], heterogeneity } = comparison;
  const rows = strata.map(({ name, group, baseline, difference }) => ({
    label: name,
    note: formatCountOf(group.trials + baseline.trials, "trial"),
    estimate: difference?.estimate ?? null,
    bounds: difference,
  }));
  const varies = (heterogeneity?.p_value ?? 1) < 1 - reply.level;
  const finding = varies
    ? "differs between the strata, so one pooled figure hides something"
    : "may be the same in every stratum";
  return card(
    `${labelOf(comparison, reply)}, in each stratum`,
    forestPlot("Strata", rows, POINTS, 0),
    heterogeneity &&
      hint(
        heterogeneity.p_value === null
          ? "The strata are too small to tell whether the odds ratio differs between them."
          : `The odds ratio ${finding} (${pEquals(heterogeneity)}).`,
      ),
  );
}

/**
 * @param {Comparison[]} comparisons
 * @param {GroupsReply} reply
 */
function triesCard(comparisons, reply) {
  const own = reply.groups.flatMap(({ name, pass_at }) =>
    (pass_at ?? []).map(({ k, ...figures }) => ({
      k,
      label: name,
      note: `pass@${k}`,
      estimate: figures.estimate,
      bounds: figures,
    })),
  );
  if (own.length === 0) return null;
  const differences = comparisons.flatMap((comparison) =>
    (comparison.pass_at ?? []).map(({ k, difference, ...test }) => ({
      k,
      label: labelOf(comparison, reply),
      note: `pass@${k} · ${pEquals(test)}`,
      estimate: difference.estimate,
      bounds: difference,
      muted: !sideOf(difference, reply.margin),
    })),
  );
  for (const rows of [own, differences]) rows.sort((a, b) => a.k - b.k);
  return card(
    "pass@k: a unit's chance of a success within k tries",
    forestPlot("Chances by tries", own, RATES),
    differences.length > 0 && element("h3", {}, "The difference in pass@k"),
    differences.length > 0 && forestPlot("Differences by tries", differences, POINTS, reply.margin ?? 0),
    differences.length > 1 && hint("Each interval and p-value stands alone, and allows for none of the others."),
  );
}

/**
 * @param {GroupsReply} reply
 * @param {Context} context
 */
export async function presentComparison(reply, context) {
  const { asked, state } = context;
  const { groups } = reply;
  const areMany = groups.length > HANDFUL;
  const comparisons = areMany ? clearestFirst(reply) : reply.comparisons;
  const units =
    groups.some(({ clusters }) => clusters) &&
    table("Units", groups, { Group: (group) => name(group.name), Units: unitsText });
  return [
    summaryCard(reply, context),
    areMany && (funnelCard(reply, asked) ?? groupsCard(reply, asked)),
    areMany && manyGroupsCard(reply),
    !areMany && soFarCards(comparisons, reply, asked),
    !(areMany && isAgainstRest(reply)) && differencesCard(comparisons, reply),
    !areMany && groupsCard(reply, asked),
    state.settings.prior && bestCard(reply, asked),
    triesCard(comparisons, reply),
    cardsOf(
      comparisons.filter(({ strata }) => strata),
      (comparison) => strataCard(comparison, reply),
    ),
    groupsOverTimeCards(reply, asked),
    readingCard(reply, context, [units && ["Units", folded("In each group", units)]]),
  ];
}
