// What one comparison shows, among however many there are.
import {
  formatChange,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatPercent,
  formatPoints,
  formatPValue,
  pEquals,
  widthOf,
} from "../format.js";
import { name, say, sentences, strong } from "../words.js";
import { boundsText, claimOf, sideOf } from "./common.js";

/** @param {GroupsReply} reply */
export function isEveryPair({ baseline, comparisons }) {
  return baseline === null && typeof comparisons[0]?.baseline === "string";
}

/** @param {GroupsReply} reply */
export function isAgainstRest({ comparisons }) {
  return comparisons[0]?.baseline === null;
}

/** @param {Comparison} comparison */
export function baselineName({ baseline }) {
  return baseline === null ? "the rest" : name(baseline);
}

/**
 * The side of the margin on which the difference is shown to lie, allowing for the number of comparisons (Holm).
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
export function settledSide({ difference, p_value_holm }, { comparisons, level, margin }) {
  return comparisons.length === 1 || p_value_holm < 1 - level ? sideOf(difference, margin) : undefined;
}

/**
 * The p-value that a verdict goes by.
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
export function decidingPValue(comparison, { comparisons }) {
  if (comparisons.length === 1) return pEquals(comparison);
  const adjusted = { p_value: comparison.p_value_holm, log_p_value: comparison.log_p_value_holm };
  return `adjusted p\u00a0=\u00a0${formatPValue(adjusted)}`;
}

/**
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 * @returns {string} a few words, to stand beside the group's name
 */
export function shortVerdict(comparison, reply) {
  const { margin, alternative, comparisons } = reply;
  const side = sideOf(comparison.difference, margin);
  if (!side) {
    if (alternative !== "two-sided") return "Not shown";
    return margin ? "Could be either side" : "Could be chance";
  }
  const [above, below] = margin ? ["Above the margin", "Below the margin"] : ["Ahead", "Behind"];
  if (settledSide(comparison, reply)) return side === "above" ? above : below;
  return `Could be chance among ${comparisons.length}`;
}

/**
 * The difference as it stands, as in "6.5 points ahead".
 * @param {Comparison} comparison
 */
export function observedGap({ difference }) {
  if (difference.estimate === 0) return "level";
  return `${formatPoints(difference.estimate, widthOf(difference))} ${difference.estimate > 0 ? "ahead" : "behind"}`;
}

/**
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
export function comparisonSentence(comparison, reply) {
  const { margin, alternative } = reply;
  const { difference } = comparison;
  const [group, baseline] = [name(comparison.group), baselineName(comparison)];
  const gap = formatPoints(difference.estimate, widthOf(difference));
  const side = settledSide(comparison, reply);
  const observed = `In these data it is ${observedGap(comparison)}.`;
  if (side && !margin) return say`${group} is ${claimOf(side)} ${baseline} by ${strong(gap)}.`;
  if (side) return sentences(say`${group} is ${strong(claimOf(side, margin))} ${baseline}.`, observed);
  if (alternative !== "two-sided") {
    const claim = claimOf(alternative === "greater" ? "above" : "below", margin);
    return sentences(say`${group} is ${strong("not shown")} to be ${claim} ${baseline}.`, observed);
  }
  if (margin) {
    const claim = claimOf(margin > 0 ? "above" : "below", margin);
    return sentences(say`It is ${strong("not settled")} whether ${group} is ${claim} ${baseline}.`, observed);
  }
  if (difference.estimate === 0) return say`${group} and ${baseline} are ${strong("level")} in these data.`;
  const verb = difference.estimate > 0 ? "leads" : "trails";
  return say`${group} ${verb} ${baseline} by ${gap}, but that ${strong("could be chance")}.`;
}

/**
 * The rates, the interval and the p-value.
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 */
export function evidenceFor(comparison, reply) {
  const { difference, group, baseline, strata } = comparison;
  const where = boundsText(formatInterval(difference.estimate, difference, formatChange), reply.alternative);
  /** @param {string} wanted */
  const rate = (wanted) => formatPercent(reply.groups.find((each) => each.name === wanted)?.p_hat, widthOf(difference));
  const shared = strata?.filter((stratum) => stratum.difference).length;
  return sentences(
    shared === undefined
      ? baseline !== null && `The rates are ${rate(group)} and ${rate(baseline)}.`
      : `This is pooled over ${formatCountOf(shared, "stratum", "strata")}.`,
    say`With ${formatLevel(reply.level)} confidence, the true difference is ${where} points`,
    `(${decidingPValue(comparison, reply)}).`,
  );
}
