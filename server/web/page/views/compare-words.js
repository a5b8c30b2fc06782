// What comparisons show, in sentences.
import {
  formatChange,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatList,
  formatPercent,
  formatPoints,
  pEquals,
  quoted,
} from "../format.js";
import { boundsText, name, say, strong } from "../results/parts.js";

/** @import { Child } from "../dom.js" */

/** @typedef {GroupsReply & {margin: number, everyPair: boolean}} Question a reply, with what was asked of it */
/** @typedef {{headline: Child[], support: Child[]}} Verdict */

const MOST_SENTENCES = 3;

/**
 * Where the difference is shown to lie from the margin, allowing for the number of comparisons.
 * @param {Comparison} comparison
 * @param {Question} question
 */
export function sideOf({ difference, p_value_holm }, { level, margin }) {
  if (p_value_holm >= 1 - level) return "open";
  return difference.estimate > margin ? "above" : "below";
}

/**
 * @param {Comparison} comparison
 * @param {Question} question
 * @returns {string} a few words, to stand below the group's name
 */
export function shortVerdict(comparison, question) {
  const words =
    question.margin === 0
      ? {
          above: "Ahead",
          below: "Behind",
          open: question.alternative === "two-sided" ? "Could be chance" : "Not shown",
        }
      : { above: "Above the margin", below: "Below the margin", open: "Could be either side" };
  return words[sideOf(comparison, question)];
}

/**
 * @param {Comparison} comparison
 * @param {Question} question
 */
function againstMargin(comparison, question) {
  const [group, baseline] = [name(comparison.group), name(comparison.baseline)];
  const points = formatCountOf(Number(Math.abs(100 * question.margin).toPrecision(13)), "point");
  const claims =
    question.margin > 0
      ? {
          above: say`${strong(`more than ${points} ahead`)} of`,
          below: say`${strong(`not as much as ${points} ahead`)} of`,
        }
      : { above: [strong(`no more than ${points} behind`)], below: [strong(`more than ${points} behind`)] };
  const side = sideOf(comparison, question);
  if (side !== "open") return say`${group} is ${claims[side]} ${baseline}.`;
  const lead = question.margin > 0 ? "ahead of" : "behind";
  return say`These data ${strong("cannot tell")} whether ${group} is more than ${points} ${lead} ${baseline}.`;
}

/**
 * @param {Comparison} comparison
 * @param {Question} question
 */
function sentence(comparison, question) {
  if (question.margin !== 0) return againstMargin(comparison, question);
  const [group, baseline] = [name(comparison.group), name(comparison.baseline)];
  const { estimate, lower, upper } = comparison.difference;
  const gap = formatPoints(estimate, upper - lower);
  const side = sideOf(comparison, question);
  if (side !== "open")
    return say`${group} is ${side === "above" ? "ahead of" : "behind"} ${baseline} by ${strong(gap)}.`;
  const claim = question.alternative === "greater" ? "ahead of" : "behind";
  if (question.alternative !== "two-sided") return say`${group} is ${strong("not shown")} to be ${claim} ${baseline}.`;
  if (estimate === 0) return say`${group} and ${baseline} are ${strong("level")} in these data.`;
  return say`The gap of ${gap} between ${group} and ${baseline} ${strong("could be chance")}.`;
}

/**
 * The rates, the interval, and the p-value that goes with it.
 * @param {Comparison} comparison
 * @param {Question} question
 */
function evidence(comparison, { groups, level, alternative }) {
  const { difference, group, baseline, strata } = comparison;
  const where = boundsText(formatInterval(difference.estimate, difference, formatChange), alternative);
  /** @param {string} wanted */
  const rate = (wanted) =>
    formatPercent(groups.find((each) => each.name === wanted)?.p_hat, difference.upper - difference.lower);
  const basis = strata
    ? `This is pooled over ${formatCountOf(strata.length, "stratum", "strata")}.`
    : `The rates are ${rate(group)} and ${rate(baseline)}.`;
  return say`${basis} With ${formatLevel(level)} confidence, the true difference is ${where} points (${pEquals(comparison)}).`;
}

/**
 * @param {Comparison} comparison
 * @param {Question} question
 */
export function labelOf({ group, baseline }, { everyPair }) {
  return everyPair ? `${group} against ${baseline}` : group;
}

/**
 * @param {Comparison[]} comparisons
 * @param {Question} question
 * @returns {Verdict}
 */
function ofSeveral(comparisons, question) {
  const settled = comparisons.filter((comparison) => sideOf(comparison, question) !== "open");
  const open = comparisons.length - settled.length;
  const plain = question.margin === 0 && question.alternative === "two-sided";
  const rest = plain ? "could be chance" : `${open > 1 ? "are" : "is"} not settled`;
  const others = open > 0 && settled.length > 0 && `The other ${open > 1 ? `${open} gaps` : "gap"} ${rest}. `;
  const lone = settled.length === 1 ? say`${evidence(settled[0], question)} ` : [];
  const support = [
    ...lone,
    others,
    `The verdicts allow for making ${formatCountOf(comparisons.length, "comparison")}.`,
  ];
  const among = question.everyPair ? ["between the groups"] : say`from ${name(comparisons[0].baseline)}`;
  if (settled.length === 0) {
    const headline = plain ? say`Every gap ${among} ${strong(rest)}.` : say`The gaps ${among} ${strong(rest)}.`;
    return { headline, support };
  }
  if (settled.length <= MOST_SENTENCES)
    return { headline: settled.flatMap((each, index) => [index > 0 && " ", ...sentence(each, question)]), support };
  const which = formatList(settled.map((each) => quoted(labelOf(each, question))));
  const count = strong(`${settled.length} of ${comparisons.length}`);
  return {
    headline: say`${count} gaps ${among} ${plain ? "are more than chance" : "are settled"}: ${which}.`,
    support,
  };
}

/**
 * @param {Question} question
 * @returns {Verdict}
 */
function withNoBaseline({ groups, homogeneity, level }) {
  if (groups.length < 2) return { headline: ["There is one group."], support: ["Add another to see a difference."] };
  const ranked = groups.filter(({ trials }) => trials > 0).sort((a, b) => (a.p_hat ?? 0) - (b.p_hat ?? 0));
  const [low, high] = [ranked[0], ranked[ranked.length - 1]].map(
    (group) => say`${formatPercent(group.p_hat)} in ${name(group.name)}`,
  );
  const rates = `The rates of the ${formatCountOf(groups.length, "group")}`;
  const advice = "To see which groups differ, pick a baseline or compare every pair.";
  if (ranked.length > 1 && ranked.every(({ p_hat }) => p_hat === ranked[0].p_hat))
    return {
      headline: say`${rates} are all ${strong(formatPercent(ranked[0].p_hat))} in these data.`,
      support: ["To see how far they could differ, pick a baseline or compare every pair."],
    };
  if (homogeneity?.p_value == null) return { headline: say`${rates} run from ${low} to ${high}.`, support: [advice] };
  const differ = homogeneity.p_value < 1 - level;
  return {
    headline: differ ? say`${rates} ${strong("differ")}.` : say`${rates} ${strong("could differ by chance alone")}.`,
    support: say`They run from ${low} to ${high} (${pEquals(homogeneity)}). ${advice}`,
  };
}

/** @param {Question} question */
export function verdictOn(question) {
  const comparisons = question.comparisons ?? [];
  if (comparisons.length === 0) return withNoBaseline(question);
  if (comparisons.length > 1) return ofSeveral(comparisons, question);
  return { headline: sentence(comparisons[0], question), support: evidence(comparisons[0], question) };
}
