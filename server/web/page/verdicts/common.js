// What the verdicts share. A verdict is a pure function of a reply and of the fields that asked for it.
import { formatMargin } from "../format.js";
import { say, strong } from "../words.js";

/** @import { Words } from "../words.js" */

/**
 * @typedef {object} Verdict
 * @property {Words} headline the answer, with its direction
 * @property {Words} support how sure it is
 * @property {Words} [basis] what the figures are of, where that is not plain trials
 */

/** @typedef {"above" | "below"} Side */

/**
 * Where an interval puts the truth. One side of a one-sided interval says nothing.
 * @param {{from: string, to: string}} bounds
 * @param {Schemas["Alternative"]} alternative
 */
export function boundsText({ from, to }, alternative) {
  return {
    "two-sided": say`between ${strong(from)} and ${strong(to)}`,
    greater: say`at least ${strong(from)}`,
    less: say`at most ${strong(to)}`,
  }[alternative];
}

/**
 * Verdicts go by the interval itself, so that they cannot contradict its plot.
 * @param {Bounds} bounds
 * @param {number} [value]
 * @returns {Side | undefined} nothing where the interval holds the value
 */
export function sideOf({ lower, upper }, value = 0) {
  if (lower !== null && lower > value) return "above";
  return upper !== null && upper < value ? "below" : undefined;
}

/**
 * What it means for a difference to lie on one side of a margin, to stand before the baseline's name.
 * @param {Side} side
 * @param {number} [margin]
 */
export function claimOf(side, margin = 0) {
  if (margin === 0) return side === "above" ? "ahead of" : "behind";
  const points = formatMargin(margin);
  if (margin > 0) return `${side === "above" ? "more" : "less"} than ${points} ahead of`;
  return `${side === "above" ? "no more" : "more"} than ${points} behind`;
}

/**
 * What an anytime-valid interval says to do.
 * @param {boolean} isSettled
 */
export function stoppingAdvice(isSettled) {
  return strong(isSettled ? "You may stop." : "Keep going.");
}

/**
 * Whether its interval rests on effective trials, and so is approximate.
 * @param {Pick<Group, "clusters" | "trials">} sample
 * @param {Asked} asked
 */
export function usesEffectiveTrials({ clusters, trials }, { weight }) {
  return Boolean(clusters && (weight || clusters.count !== trials));
}

/**
 * What a rate is the share of, where each unit counts once.
 * @param {Asked} asked
 */
export function reducedShare({ reduce }) {
  return reduce && `share of units with ${reduce === "any" ? "any success" : "only successes"}`;
}
