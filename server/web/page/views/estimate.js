// One sample: its estimate, its likelihood, and every method's interval.
import { Problem, Prompt, send } from "../api.js";
import {
  formatCount,
  formatInterval,
  formatLevel,
  formatNumber,
  formatPercent,
  formatProbability,
  formatPValue,
} from "../format.js";
import { hasColumns, parseCount, parseProbability, parseSamples } from "../forms/parse.js";
import { tableInput } from "../forms/table.js";
import { METHODS, shortName } from "../methods.js";
import { forestPlot } from "../plots/forest.js";
import { likelihoodCard } from "../plots/likelihood.js";
import { card, figuresAsText, hint, strong, summary, table } from "../results.js";

/** @param {FitReply} fit */
function summaryCard(fit) {
  const { value, from, to } = formatInterval(fit.p_hat, fit.interval, formatProbability);
  const where = {
    less: ["is at most ", strong(to)],
    greater: ["is at least ", strong(from)],
  }[fit.alternative] ?? ["lies between ", strong(from), " and ", strong(to)];
  const { runs, drift } = fit.diagnostics;
  return summary(
    [
      `With ${formatCount(fit.successes)} of ${formatCount(fit.trials)} the estimate is `,
      strong(`p̂\u00a0=\u00a0${value}`),
      `, and with ${fit.interval.method === "wald" ? "a nominal " : ""}${formatLevel(fit.level)} confidence p `,
      ...where,
      ".",
    ],
    [
      ["Method", shortName(fit.interval.method)],
      fit.test && [`p-value against ${fit.test.p0}`, formatPValue(fit.test)],
      ["Standard error", formatNumber(fit.std_error)],
      ["Log-likelihood", formatNumber(fit.log_likelihood, 5)],
      fit.wald && ["Wald's coverage at p̂", formatPercent(fit.wald.coverage)],
      runs && ["p-value of runs", formatPValue(runs)],
      drift && ["p-value of drift", formatPValue(drift)],
    ],
    fit,
  );
}

/**
 * @param {FitReply} fit
 * @param {FitReply[]} byMethod
 */
function methodsCard({ p_hat, level, interval: chosen }, byMethod) {
  const rows = byMethod.map(({ interval, test }) => ({
    label: shortName(interval.method),
    estimate: p_hat,
    bounds: interval,
    tone: { wald: "contrast", [chosen.method]: "accent" }[interval.method] ?? "edge",
    test,
    ...formatInterval(p_hat, interval, formatProbability),
  }));
  return card(
    `The ${formatLevel(level)} interval by each method`,
    forestPlot(
      rows.map((row) => ({ ...row, note: row.range })),
      { description: "The intervals of the nine methods, side by side", axis: "p", domain: [0, 1] },
    ),
    hint(
      "Exact never covers less than it says. Anytime-valid is wider, and holds however often you look as data arrive.",
    ),
    figuresAsText(
      table("Intervals by method", rows, {
        Method: (row) => row.label,
        Lower: (row) => row.from,
        Upper: (row) => row.to,
        "p-value": Boolean(rows[0].test) && (({ test }) => test && formatPValue(test)),
      }),
    ),
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {import("../view.js").View}
 */
export function estimateView(form) {
  const tableSource = tableInput(form);
  return {
    async request({ source, successes, trials, samples, method, level, alternative, p0 }, signal) {
      const settings = {
        method,
        level: parseProbability(level),
        alternative: alternative === "two-sided" ? undefined : alternative,
        p0: parseProbability(p0),
      };
      if (source === "file") {
        const { table, fields } = await tableSource.read(signal);
        return { path: "fit", table, fields: { ...fields, ...settings } };
      }
      if (source === "counts") {
        if (!(successes + trials).trim())
          throw new Prompt({ title: "Type two counts", detail: "How many successes, out of how many trials?" });
        return { path: "fit", fields: { successes: parseCount(successes), trials: parseCount(trials), ...settings } };
      }
      if (!samples.trim())
        throw new Prompt({ title: "Paste some outcomes", detail: "1 is a success, and 0 a failure." });
      if (hasColumns(samples)) {
        const detail = "This looks like several columns. Paste only the one of outcomes, or put them all on one line.";
        throw new Problem({ title: "Invalid value", detail, pointer: "/samples" });
      }
      return { path: "fit", fields: { samples: parseSamples(samples), ...settings } };
    },

    /** @param {FitReply} fit */
    async present(fit, signal) {
      // The counts stand for the sample from here on, so a file is sent only once.
      const { successes, trials, level, alternative } = fit;
      /** @type {(settings: object) => Promise<FitReply>} */
      const refit = (settings) => send({ path: "fit", fields: { successes, trials, level, ...settings } }, signal);
      const [likelihood, byMethod] = await Promise.all([
        refit({ method: "likelihood" }).then((twoSided) => likelihoodCard(twoSided, signal)),
        Promise.all(Object.keys(METHODS).map((method) => refit({ method, alternative, p0: fit.test?.p0 }))),
      ]);
      return [summaryCard(fit), likelihood, methodsCard(fit, byMethod)];
    },
  };
}
