// A plan's answer, and its curve.
import { formatChange, formatCount, formatCountOf, formatLevel, formatPercent, formatPoints } from "../format.js";
import { curveCard } from "../plots/power.js";
import { say, strong, summary } from "../results/parts.js";
import { warningList } from "../results/warnings.js";

/** @import { Child } from "../dom.js" */

/** @param {PlanReply} plan */
function sizeText({ kind, trials, group_trials = trials }) {
  if (kind === "pairs") return formatCountOf(trials, "item");
  if (kind !== "groups") return formatCountOf(trials, "trial");
  if (group_trials === trials) return `${formatCountOf(trials, "trial")} in each group`;
  return `${formatCountOf(trials, "trial")} in the baseline and ${formatCount(group_trials)} in the other group`;
}

/** @param {PlanReply} plan */
function testWords(plan) {
  const { p, p0, p_baseline, margin, solved, total_trials } = plan;
  const base = p_baseline ?? p0 ?? 0;
  const rate = solved === "p" ? formatPercent(p, Math.abs(p - base)) : formatLevel(p);
  const [size, power] = [sizeText(plan), formatPercent(plan.power)];
  const against = `${p0 === undefined ? "a baseline" : "a target"} of ${formatLevel(base)}`;
  const finding = margin ? `clears the margin of ${formatChange(margin)} points` : "finds the difference";
  /** @type {Record<string, Child[]>} */
  const headlines = {
    trials: say`You need ${strong(size)}${total_trials !== undefined && plan.kind === "groups" && `, ${formatCount(total_trials)} in all`}.`,
    power: say`With ${size}, the power is ${strong(power)}.`,
    p: say`With ${size}, you can detect a rate of ${strong(rate)}: a gap of ${strong(formatPoints(p - base))}.`,
  };
  const test = `the test at ${formatLevel(plan.level)} confidence ${finding} in ${power} of such experiments`;
  return { headline: headlines[solved], support: [`If the true rate is ${rate} against ${against}, ${test}.`] };
}

/** @param {PlanReply} plan */
function precisionWords(plan) {
  const reach = `the ${formatLevel(plan.level)} interval reaches ${formatPoints(plan.half_width ?? 0)} to either side`;
  return {
    headline: say`You need ${strong(sizeText(plan))}.`,
    support: [`If the rate is near ${formatLevel(plan.p)}, ${reach}, on average.`],
  };
}

/** @param {PlanReply} plan */
function demonstrationWords(plan) {
  const events = plan.successes ? `at most ${formatCountOf(plan.successes, "event")}` : "no event";
  const shown = `That shows, with ${formatLevel(plan.level)} confidence, a rate of ${formatLevel(plan.p0 ?? 0)} or less.`;
  return {
    headline: say`You need ${strong(sizeText(plan))} with ${events}.`,
    support: [
      `${shown} A true rate of ${formatPercent(plan.p)} would pass in ${formatPercent(plan.power)} of such runs.`,
    ],
  };
}

/** @type {Record<string, {words: typeof testWords, counted: string}>} */
const KINDS = {
  groups: { words: testWords, counted: "Trials in the baseline" },
  pairs: { words: testWords, counted: "Items" },
  target: { words: testWords, counted: "Trials" },
  precision: { words: precisionWords, counted: "Trials" },
  demonstration: { words: demonstrationWords, counted: "Trials" },
};

/** @param {PlanReply} plan */
export async function presentPlan(plan) {
  const { words, counted } = KINDS[plan.kind];
  const { headline, support } = words(plan);
  const anytime = plan.method === "anytime" && " This is for a look at that size; you may look earlier too.";
  return [
    summary(headline, [...support, anytime], warningList(plan, plan.method === "wald")),
    curveCard(plan, counted),
  ];
}
