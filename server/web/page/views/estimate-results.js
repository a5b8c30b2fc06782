// One sample's answer: its rate, its likelihood, and every method's interval.
import { send } from "../api.js";
import {
  formatCount,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatNumber,
  formatPercent,
  formatPValue,
  pEquals,
} from "../format.js";
import { METHODS, shortName } from "../methods.js";
import { forestPlot, RATES } from "../plots/forest.js";
import { likelihoodCard } from "../plots/likelihood.js";
import { boundsText, card, factList, folded, hint, say, strong, summary } from "../results/parts.js";
import { readingCard, unitsText } from "../results/reading.js";
import { warningList } from "../results/warnings.js";

/** @param {FitReply} fit */
function headline({ successes, trials, p_hat, interval, test, level, alternative }) {
  const rate = strong(formatInterval(p_hat, interval, formatPercent).value);
  const counts = `${formatCount(successes)} of ${formatCount(trials)}`;
  const counted = p_hat === successes / trials ? counts : `weighted, from ${counts}`;
  if (!test) return say`The rate is ${rate} (${counted}).`;
  const target = `the target of ${formatLevel(test.p0)}`;
  const side = { "two-sided": p_hat > test.p0 ? "above" : "below", greater: "above", less: "below" }[alternative];
  if (test.p_value < 1 - level) return say`The rate, ${rate} (${counted}), is ${strong(side)} ${target}.`;
  if (alternative !== "two-sided")
    return say`The rate, ${rate} (${counted}), is ${strong("not shown")} to be ${side} ${target}.`;
  if (p_hat === test.p0) return say`The rate, ${rate} (${counted}), is on ${target}.`;
  return say`The rate is ${rate} (${counted}). Its gap from ${target} ${strong("could be chance")}.`;
}

/** @param {FitReply} fit */
function support({ p_hat, interval, test, level, alternative }) {
  const where = boundsText(formatInterval(p_hat, interval, formatPercent), alternative);
  const confidence = `${interval.method === "wald" ? "a nominal " : ""}${formatLevel(level)} confidence`;
  return say`With ${confidence}, the true rate is ${where}${test && ` (${pEquals(test)})`}.`;
}

/** @param {FitReply} fit */
function summaryCard(fit) {
  const { runs, drift } = fit.diagnostics;
  const details = factList("details", [
    ["Method", shortName(fit.interval.method)],
    ["Standard error", formatNumber(fit.std_error)],
    fit.clusters && ["Design effect", formatNumber(fit.clusters.design_effect)],
    ["Log-likelihood", formatNumber(fit.log_likelihood, 5)],
    fit.wald?.coverage != null && ["Wald's coverage", formatPercent(fit.wald.coverage)],
    runs && ["p-value of runs", formatPValue(runs)],
    drift && ["p-value of drift", formatPValue(drift)],
  ]);
  return summary(
    headline(fit),
    support(fit),
    warningList(fit, fit.interval.method === "wald"),
    folded("Details", details),
  );
}

/** @param {FitReply} fit */
function triesCard({ pass_at }) {
  if (!pass_at) return null;
  const rows = pass_at.map((row) => ({
    label: `Within ${formatCountOf(row.k, "try", "tries")}`,
    estimate: row.estimate,
    bounds: row,
  }));
  return card("A unit's chance of a success", forestPlot("Chances by tries", rows, RATES));
}

/**
 * @param {FitReply} fit
 * @param {FitReply[]} byMethod
 */
function methodsCard({ p_hat, level, test, interval: chosen }, byMethod) {
  const rows = byMethod.map(({ interval }) => ({
    label: shortName(interval.method),
    estimate: p_hat,
    bounds: interval,
    muted: interval.method !== chosen.method,
  }));
  return card(
    `The ${formatLevel(level)} interval by each method`,
    forestPlot("Intervals by method", rows, { ...RATES, rangeOnly: true }, test?.p0),
    hint(
      "Exact never covers less than it says. Anytime-valid is wider, and holds however often you look as data arrive.",
    ),
  );
}

/**
 * The counts stand for the sample here, so a file is sent only once.
 * @param {FitReply} fit
 * @param {AbortSignal} signal
 */
function cardsFromCounts(fit, signal) {
  const { successes, trials, level, alternative } = fit;
  /** @type {(settings: object) => Promise<FitReply>} */
  const refit = (settings) => send({ path: "fit", fields: { successes, trials, level, ...settings } }, signal);
  const byMethod = Promise.all(Object.keys(METHODS).map((method) => refit({ method, alternative })));
  return Promise.all([
    refit({ method: "likelihood" }).then((twoSided) => likelihoodCard(twoSided, signal)),
    byMethod.then((fits) => methodsCard(fit, fits)),
  ]);
}

/**
 * @param {FitReply} fit
 * @param {import("../view.js").Context} context
 */
export async function presentEstimate(fit, context) {
  // Counts alone do not describe trials that come in units.
  const further = fit.clusters ? [triesCard(fit)] : await cardsFromCounts(fit, context.signal);
  return [summaryCard(fit), readingCard(fit, context, [fit.clusters && ["Units", unitsText(fit)]]), ...further];
}
