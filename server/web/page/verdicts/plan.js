// What a plan says.
import { formatCount, formatCountOf, formatLevel, formatPercent, formatPoints } from "../format.js";
import { say, sentences, strong } from "../words.js";
import { claimOf } from "./common.js";

/** @import { Words } from "../words.js" */
/** @import { Verdict } from "./common.js" */

/** @param {PlanReply} plan */
function sizeText({ kind, trials, group_trials = trials, comparisons }) {
  if (kind === "pairs") return formatCountOf(trials, "item");
  if (kind !== "groups") return formatCountOf(trials, "trial");
  if (group_trials === trials) return `${formatCountOf(trials, "trial")} in each group`;
  const others = comparisons > 1 ? "each other group" : "the other group";
  return `${formatCountOf(trials, "trial")} in the baseline and ${formatCount(group_trials)} in ${others}`;
}

/**
 * Each comparison sets one more group against the baseline.
 * @param {PlanReply} plan
 */
function totalText({ kind, trials, group_trials = trials, comparisons }) {
  if (kind !== "groups") return "";
  const groups = comparisons > 1 ? ` for a baseline and ${formatCount(comparisons)} others` : "";
  return `, ${formatCount(trials + comparisons * group_trials)} in all${groups}`;
}

/**
 * @param {PlanReply} plan
 * @returns {Verdict}
 */
function ofTest(plan) {
  const { p, p0, p_baseline, margin = 0, solved } = plan;
  const base = p_baseline ?? p0 ?? 0;
  const rate = solved === "p" ? formatPercent(p, Math.abs(p - base)) : formatLevel(p);
  const [size, power] = [sizeText(plan), formatPercent(plan.power)];
  const other = p0 === undefined ? "baseline" : "target";
  const side = p - base > margin ? "above" : "below";
  const finding = `that it is ${p0 === undefined ? claimOf(side, margin) : side} the ${other}`;
  const gap = `${formatPoints(p - base)} ${p > base ? "above" : "below"}`;
  /** @type {Record<string, Words>} */
  const headlines = {
    trials: say`You need ${strong(size)}${totalText(plan)}.`,
    power: say`With ${size}, the power is ${strong(power)}.`,
    p: say`With ${size}, you can ${margin ? "settle the margin at" : "detect"} a rate of ${strong(rate)}: ${strong(gap)} the ${other}.`,
  };
  // A two-sided power counts verdicts on the wrong side too, which matter only where it is low.
  const result =
    plan.alternative === "two-sided" && plan.power < 0.5 ? "reaches a verdict, on either side," : `shows ${finding}`;
  const test = `the test at ${formatLevel(plan.level)} confidence ${result} in ${power} of such experiments`;
  return {
    headline: headlines[solved],
    support: [`If the true rate is ${rate} against a ${other} of ${formatLevel(base)}, ${test}.`],
  };
}

/**
 * @param {PlanReply} plan
 * @returns {Verdict}
 */
function ofPrecision(plan) {
  const reach = `the ${formatLevel(plan.level)} interval reaches ${formatPoints(plan.half_width ?? 0)} to either side`;
  return {
    headline: say`You need ${strong(sizeText(plan))}.`,
    support: [`If the rate is near ${formatLevel(plan.p)}, ${reach}, on average.`],
  };
}

/**
 * @param {PlanReply} plan
 * @returns {Verdict}
 */
function ofDemonstration(plan) {
  const events = plan.successes ? `at most ${formatCountOf(plan.successes, "event")}` : "no event";
  return {
    headline: say`You need ${strong(sizeText(plan))} with ${events}.`,
    support: sentences(
      `That shows, with ${formatLevel(plan.level)} confidence, a rate of ${formatLevel(plan.p0 ?? 0)} or less.`,
      `A true rate of ${formatPercent(plan.p)} would pass in ${formatPercent(plan.power)} of such runs.`,
    ),
  };
}

const BY_KIND = {
  groups: ofTest,
  pairs: ofTest,
  target: ofTest,
  precision: ofPrecision,
  demonstration: ofDemonstration,
};

/**
 * @param {PlanReply} plan
 * @returns {Verdict}
 */
export function planVerdict(plan) {
  const { kind, clusters, comparisons, method } = plan;
  const basis = sentences(
    clusters !== undefined &&
      `That is ${formatCountOf(clusters, "unit")}${kind === "groups" ? " in the baseline" : ""}.`,
    comparisons > 1 && `The test allows for making ${formatCount(comparisons)} comparisons.`,
    method === "anytime" && "This is for a look at that size; you may look earlier too.",
  );
  return { ...BY_KIND[kind](plan), basis };
}
