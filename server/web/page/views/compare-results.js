// A comparison's answer: the verdict, each group's rate, and the differences.
import {
  formatChange,
  formatCount,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatNumber,
  formatPercent,
  formatPValue,
  pEquals,
} from "../format.js";
import { readPoints } from "../forms/parse.js";
import { shortName } from "../methods.js";
import { forestPlot, POINTS, RATES } from "../plots/forest.js";
import { card, factList, folded, hint, name, summary, table } from "../results/parts.js";
import { readingCard, unitsText } from "../results/reading.js";
import { warningList } from "../results/warnings.js";
import { labelOf, shortVerdict, sideOf, verdictOn } from "./compare-words.js";

/** @import { Question } from "./compare-words.js" */

/** Of groups and comparisons, so many get their units or strata shown. */
const MOST_DETAILED = 6;

/** @type {Record<string, string>} */
const METHOD_NOTES = {
  melded: "The intervals are exact (melded), and each p-value is from the test that they invert.",
  "miettinen-nurminen": "The intervals and p-values are from the Miettinen-Nurminen score test.",
  tango: "The intervals and p-values are from Tango's score test for pairs.",
  anytime: "The intervals and p-values hold however often you look.",
  "mantel-haenszel": "The intervals and p-values are pooled over the strata, as by Mantel and Haenszel.",
};

/** @param {Question} question */
function summaryCard(question) {
  const { headline, support } = verdictOn(question);
  const { allocation, groups } = question;
  const splitFits = allocation && groups.length > 1 && !question.warnings.some(({ code }) => code === "sample_ratio");
  return summary(
    headline,
    support,
    warningList(question, groups[0].interval?.method === "wald"),
    splitFits && hint("The groups' sizes fit the planned split."),
  );
}

/** @param {Question} question */
function groupsCard({ groups, comparisons, everyPair, level }) {
  const baseline = everyPair ? undefined : comparisons?.[0]?.baseline;
  const rows = groups.map((group) => ({
    label: group.name,
    note: `${formatCount(group.successes)} of ${formatCount(group.trials)}${group.name === baseline ? " · baseline" : ""}`,
    estimate: group.p_hat,
    bounds: group.interval,
    muted: group.name === baseline,
  }));
  const method = groups.find(({ interval }) => interval)?.interval?.method ?? "exact";
  return card(
    "Each group's rate",
    forestPlot("Rates", rows, RATES),
    hint(`${formatLevel(level)} intervals (${shortName(method)}). Two may overlap though their groups differ.`),
    folded(
      "Figures as a table",
      table("Groups", groups, {
        Group: (group) => name(group.name),
        Successes: ({ successes }) => formatCount(successes),
        Trials: ({ trials }) => formatCount(trials),
        Rate: ({ p_hat, interval }) => withRange(interval && { ...interval, estimate: p_hat }, formatPercent),
      }),
    ),
  );
}

/**
 * @param {Estimate | null | undefined} figure
 * @param {typeof formatPercent} [format]
 */
function withRange(figure, format) {
  if (!figure) return "–";
  const { value, range } = formatInterval(figure.estimate, figure, format);
  return `${value} (${range})`;
}

/**
 * @param {Comparison[]} comparisons
 * @param {Question} question
 */
function detailsOf(comparisons, question) {
  const { homogeneity, allocation } = question;
  const several = comparisons.length > 1;
  /** @type {(member: keyof Comparison) => boolean} */
  const has = (member) => comparisons.some((comparison) => comparison[member] != null);
  /** @type {(kind: "holm" | "fdr" | "exact") => (comparison: Comparison) => string} */
  const pValue = (kind) => (each) =>
    formatPValue({ p_value: each[`p_value_${kind}`], log_p_value: each[`log_p_value_${kind}`] });
  return folded(
    "Details",
    table("Comparisons", comparisons, {
      Group: (each) => name(labelOf(each, question)),
      "Difference, in points": ({ difference }) => withRange(difference, formatChange),
      Ratio: has("ratio") && (({ ratio }) => withRange(ratio)),
      "Odds ratio": has("odds_ratio") && (({ odds_ratio }) => withRange(odds_ratio)),
      "p-value": formatPValue,
      "Holm's": several && pValue("holm"),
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

/** @param {Question} question */
function differencesCard(question) {
  const { comparisons, level, margin, everyPair } = question;
  if (!comparisons?.length) return null;
  const several = comparisons.length > 1;
  const rows = comparisons.map((each) => ({
    label: labelOf(each, question),
    note: shortVerdict(each, question) + (several ? ` · ${pEquals(each)}` : ""),
    estimate: each.difference.estimate,
    bounds: each.difference,
    muted: sideOf(each, question) === "open",
  }));
  return card(
    everyPair ? "The difference in each pair" : "The difference from the baseline",
    forestPlot("Differences", rows, POINTS, margin),
    hint(
      `${formatLevel(level)} intervals, in percentage points. `,
      several && "Each interval and p-value stands alone, and the verdicts allow for their number.",
    ),
    detailsOf(comparisons, question),
  );
}

/** @param {Question} question */
function bestCard({ groups, comparisons, everyPair }) {
  const ranked = groups.flatMap(({ name, posterior }) =>
    posterior ? [{ name, best: posterior.probability_best ?? 0 }] : [],
  );
  if (ranked.length < 2) return null;
  ranked.sort((a, b) => b.best - a.best);
  /** @param {{name: string}} row */
  const versus = ({ name }) => comparisons?.find(({ group }) => group === name)?.posterior;
  const withBaseline = !everyPair && ranked.some(versus);
  return card(
    "The chance to be best",
    table("Chances", ranked, {
      Group: (row) => name(row.name),
      "Highest rate": (row) => formatPercent(row.best),
      "Above baseline": withBaseline && ((row) => formatPercent(versus(row)?.probability_greater)),
    }),
    hint("Bayesian chances, from a start at which every rate is equally likely. They are not p-values."),
  );
}

/**
 * @param {Comparison} comparison
 * @param {Question} question
 */
function strataCard(comparison, question) {
  const { strata, heterogeneity } = comparison;
  if (!strata) return null;
  const rows = strata.map(({ name, group, baseline, difference }) => ({
    label: name,
    note: formatCountOf(group.trials + baseline.trials, "trial"),
    estimate: difference?.estimate ?? null,
    bounds: difference,
  }));
  const varies = (heterogeneity?.p_value ?? 1) < 1 - question.level;
  const finding = varies
    ? "differs between the strata, so one pooled figure hides something"
    : "may be the same in every stratum";
  return card(
    `${labelOf(comparison, question)}, in each stratum`,
    forestPlot("Strata", rows, POINTS, 0),
    heterogeneity && hint(`The odds ratio ${finding} (${pEquals(heterogeneity)}).`),
  );
}

/**
 * @param {Comparison[]} comparisons
 * @param {Question} question
 */
function triesCard(comparisons, question) {
  const rows = comparisons.flatMap((comparison) =>
    (comparison.pass_at ?? []).map((tries) => ({
      label: labelOf(comparison, question),
      note: `Within ${formatCountOf(tries.k, "try", "tries")} · ${pEquals(tries)}`,
      estimate: tries.difference.estimate,
      bounds: tries.difference,
    })),
  );
  if (rows.length === 0) return null;
  return card(
    "The difference in a unit's chance of a success",
    forestPlot("Differences by tries", rows, POINTS, question.margin),
  );
}

/**
 * @param {GroupsReply} reply
 * @param {import("../view.js").Context} context
 */
export async function presentComparison(reply, context) {
  const { settings, source } = context.state;
  const margin = readPoints(settings.margin, "/margin") ?? 0;
  const question = { ...reply, margin, everyPair: source !== "pairs" && settings.compare === "all" };
  const comparisons = (reply.comparisons ?? []).slice(0, MOST_DETAILED);
  /** @type {import("../results/parts.js").Fact[]} */
  const units = reply.groups
    .slice(0, MOST_DETAILED)
    .map((group) => group.clusters && [`Units in ${group.name}`, unitsText(group)]);
  return [
    summaryCard(question),
    differencesCard(question),
    groupsCard(question),
    bestCard(question),
    triesCard(comparisons, question),
    ...comparisons.map((comparison) => strataCard(comparison, question)),
    readingCard(reply, context, [...units, reply.paired && ["Pairs", "Each unit is in every group once"]]),
  ];
}
