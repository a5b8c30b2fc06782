// What one sample shows.
import {
  formatCount,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatPercent,
  formatWithRange,
  pEquals,
} from "../format.js";
import { calendarOf } from "../periods.js";
import { listOf, say, sentences, strong } from "../words.js";
import { boundsText, reducedShare, sideOf, stoppingAdvice, usesEffectiveTrials } from "./common.js";
import { lastChange, swingNote } from "./time.js";

/** @import { Verdict } from "./common.js" */

/**
 * @param {FitReply} fit
 * @param {string} subject
 */
function rateSentence({ successes, trials, p_hat, interval, test, alternative }, subject) {
  const rate = strong(formatInterval(p_hat, interval, formatPercent).value);
  const counts = `${formatCount(successes)} of ${formatCount(trials)}`;
  const counted = p_hat === successes / trials ? counts : `weighted, from ${counts}`;
  if (!test) return say`${subject} is ${rate} (${counted}).`;
  const start = say`${subject}, ${rate} (${counted}),`;
  const target = `the target of ${formatLevel(test.p0)}`;
  const shown = sideOf(interval, test.p0);
  if (shown) return say`${start} is ${strong(shown)} ${target}.`;
  if (alternative !== "two-sided")
    return say`${start} is ${strong("not shown")} to be ${alternative === "greater" ? "above" : "below"} ${target}.`;
  if (p_hat === test.p0) return say`${start} is on ${target}.`;
  return say`${start} lies ${p_hat > test.p0 ? "over" : "under"} ${target}, but that ${strong("could be chance")}.`;
}

/** @param {FitReply} fit */
function confidenceOf({ interval, level }) {
  return `${interval.method === "wald" ? "a nominal " : ""}${formatLevel(level)} confidence`;
}

/**
 * @param {FitReply} fit
 * @param {Asked} asked
 */
function basisOf(fit, asked) {
  const { clusters, pass_at } = fit;
  const tries = pass_at?.map((each) => `pass@${each.k} is ${formatWithRange(each, formatPercent)}`);
  return sentences(
    tries && say`The rate is that of one try; ${listOf(tries)}.`,
    clusters &&
      usesEffectiveTrials(fit, asked) &&
      `The interval allows for ${formatCountOf(clusters.count, asked.weight ? "weighted unit" : "unit")}, and is approximate.`,
  );
}

/**
 * @param {FitReply} fit
 * @param {Asked} asked
 * @returns {Verdict}
 */
export function estimateVerdict(fit, asked) {
  const { p_hat, interval, test, alternative, periods, segments } = fit;
  const noun = reducedShare(asked) || "rate";
  const advice = test && interval.method === "anytime" && stoppingAdvice(Boolean(sideOf(interval, test.p0)));
  const where = boundsText(formatInterval(p_hat, interval, formatPercent), alternative);
  const steady = {
    headline: sentences(advice, rateSentence(fit, `The ${noun}`)),
    support: say`With ${confidenceOf(fit)}, the true rate is ${where}${test && ` (${pEquals(test)})`}.`,
    basis: basisOf(fit, asked),
  };
  if (!periods || !segments) return steady;

  const calendar = calendarOf(periods, asked);
  if (periods.length === 1) {
    const single = `All trials fall in one ${calendar.unit}, so there is no change to look for.`;
    return { ...steady, support: sentences(steady.support, single) };
  }
  if (segments.length === 1) {
    const none = say`${strong("No change")} was found over ${formatCountOf(periods.length, calendar.unit)}.`;
    const support = sentences(steady.support, swingNote(periods, calendar));
    return { ...steady, headline: sentences(steady.headline, none), support };
  }
  const latest = segments[segments.length - 1];
  const since = boundsText(formatInterval(latest.p_hat, latest, formatPercent), alternative);
  const side = test && sideOf(latest, test.p0);
  const onTarget =
    test && say`, which ${side ? say`is ${strong(side)}` : "does not rule out"} the target of ${formatLevel(test.p0)}`;
  return {
    headline: say`The ${noun} ${lastChange(segments, calendar)}.`,
    support: sentences(
      say`Since then, with ${confidenceOf(fit)}, it is ${since}${onTarget}.`,
      segments.length > 2 && `That is the last of ${segments.length - 1} changes.`,
      rateSentence(fit, `Over all ${formatCountOf(periods.length, calendar.unit)} the ${noun}`),
    ),
    basis: steady.basis,
  };
}
