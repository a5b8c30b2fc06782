// One sample's answer: its rate, its likelihood, and every method's interval.
import { send } from "../api.js";
import { formatCountOf, formatLevel, formatNumber, formatPercent, formatPValue } from "../format.js";
import { METHODS, shortName } from "../methods.js";
import { calendarOf } from "../periods.js";
import { forestPlot, RATES } from "../plots/forest.js";
import { likelihoodCard } from "../plots/likelihood.js";
import { ratePlot } from "../plots/time.js";
import { card, factList, folded, hint, summary } from "../results/parts.js";
import { readingCard, unitsText } from "../results/reading.js";
import { warningList } from "../results/warnings.js";
import { usesEffectiveTrials } from "../verdicts/common.js";
import { estimateVerdict } from "../verdicts/estimate.js";

/**
 * @param {FitReply} fit
 * @param {Asked} asked
 */
function summaryCard(fit, asked) {
  const { runs, drift } = fit.diagnostics ?? {};
  const details = factList("details", [
    ["Method", shortName(fit.interval.method, usesEffectiveTrials(fit, asked))],
    ["Standard error", formatNumber(fit.std_error)],
    fit.clusters && ["Design effect", formatNumber(fit.clusters.design_effect)],
    ["Log-likelihood", formatNumber(fit.log_likelihood, 5)],
    fit.wald?.coverage != null && ["Wald's coverage", formatPercent(fit.wald.coverage)],
    runs && ["p-value of runs", formatPValue(runs)],
    drift && ["p-value of drift", formatPValue(drift)],
  ]);
  return summary(
    estimateVerdict(fit, asked),
    warningList(fit, fit.interval.method === "wald"),
    folded("Details", details),
  );
}

/** @param {FitReply} fit */
function triesCard({ pass_at }) {
  if (!pass_at) return null;
  const rows = pass_at.map((row) => ({
    label: `pass@${row.k}`,
    note: `Within ${formatCountOf(row.k, "try", "tries")}`,
    estimate: row.estimate,
    bounds: row,
  }));
  return card("pass@k: a unit's chance of a success", forestPlot("Chances by tries", rows, RATES));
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
      "The answer goes by the interval in colour. ",
      "Exact never covers less than it says. Anytime-valid is wider, and holds however often you look as data arrive.",
    ),
  );
}

/**
 * The counts stand for the sample here, so a file is sent only once.
 * @param {FitReply} fit
 * @param {import("../api.js").Call} call
 */
function cardsFromCounts(fit, call) {
  const { successes, trials, level, alternative } = fit;
  /** @type {(settings: object) => Promise<FitReply>} */
  const refit = (settings) => send({ path: "fit", fields: { successes, trials, level, ...settings } }, call);
  const byMethod = Promise.all(Object.keys(METHODS).map((method) => refit({ method, alternative })));
  return Promise.all([
    refit({ method: "likelihood" }).then((twoSided) => likelihoodCard(twoSided, call)),
    byMethod.then((fits) => methodsCard(fit, fits)),
  ]);
}

/**
 * @param {FitReply} fit
 * @param {import("../view.js").Context} context
 */
export async function presentEstimate(fit, context) {
  const { periods, segments, clusters } = fit;
  const overTime =
    periods &&
    segments &&
    card("The rate over time", ...ratePlot(periods, segments, calendarOf(periods, context.asked)));
  // Counts alone describe neither trials that come in units, nor a rate that may change.
  const further = clusters || overTime ? [] : await cardsFromCounts(fit, context);
  return [
    summaryCard(fit, context.asked),
    overTime,
    triesCard(fit),
    readingCard(fit, context, [clusters && ["Units", unitsText(fit)]]),
    ...further,
  ];
}
