// Many samples at a known p: the estimator and its intervals against theory.
import { element, find } from "../dom.js";
import { formatCountOf, formatLevel, formatNumber, formatPercent, formatProbability } from "../format.js";
import { changed } from "../forms/form.js";
import { parseCount, parseProbability } from "../forms/parse.js";
import { shortName } from "../methods.js";
import { histogramCard } from "../plots/histogram.js";
import { card, hint, strong, summary, table } from "../results.js";

/**
 * To the digit at which the mean's own sampling error shows.
 * @param {number} mean
 * @param {SimulateReply} reply
 */
function formatMean(mean, { theory, replicates }) {
  return formatProbability(mean, 10 * Math.sqrt((theory.variance ?? 0) / replicates));
}

/** @param {SimulateReply} reply */
function summaryCard(reply) {
  const { wald, interval } = reply.coverage;
  const other =
    interval.method === "wald"
      ? []
      : [`, against `, strong(formatPercent(interval.simulated)), ` for the ${shortName(interval.method)} interval`];
  const sentence = [
    `Over ${formatCountOf(reply.replicates, "sample")} of ${formatCountOf(reply.trials, "trial")}, the estimate averages `,
    strong(formatMean(reply.mean, reply)),
    `. Wald's ${formatLevel(reply.level)} interval holds the true p in `,
    strong(formatPercent(wald.simulated)),
    " of them",
    ...other,
    ".",
  ];
  return summary(sentence, [], reply);
}

/** @param {SimulateReply} reply */
function momentsCard(reply) {
  /** @type {[string, (moments: Moments) => string][]} */
  const rows = [
    ["Mean", ({ mean }) => formatMean(mean, reply)],
    ["Variance", ({ variance }) => formatNumber(variance, 4)],
    ["Share equal to p", ({ share_at_p }) => formatPercent(share_at_p)],
  ];
  return card(
    "The estimate against theory",
    table("Moments of the estimate", rows, {
      "Of p̂": ([label]) => label,
      Simulated: ([, figure]) => figure(reply),
      Theory: ([, figure]) => figure(reply.theory),
    }),
    hint(`In theory the mean is p, and the variance p(1\u00a0−\u00a0p)\u00a0/\u00a0n. Drawn with seed ${reply.seed}.`),
  );
}

/** @param {SimulateReply} reply */
function coverageCard({ coverage: { wald, interval }, level }) {
  const rows = [{ ...wald, method: "wald" }, ...(interval.method === "wald" ? [] : [interval])];
  return card(
    "How often the interval holds p",
    table("Coverage", rows, {
      Method: ({ method }) => shortName(method),
      Promised: () => formatLevel(level),
      Simulated: ({ simulated }) => formatPercent(simulated),
      Theory: ({ exact }) => formatPercent(exact),
    }),
    hint("Theory is the exact chance, summed over every count that the trials can give."),
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {import("../view.js").View}
 */
export function simulateView(form) {
  find(form, ".reseed", HTMLButtonElement).onclick = () => {
    find(form, "[name=seed]", HTMLInputElement).value = String(Math.floor(Math.random() * 1e6));
    changed(form);
  };
  return {
    request: async ({ p, trials, replicates, seed, method, level }) => ({
      path: "simulate",
      fields: {
        p: parseProbability(p),
        trials: parseCount(trials),
        replicates: parseCount(replicates),
        seed: parseCount(seed),
        method,
        level: parseProbability(level),
      },
    }),
    present: async (reply) => [
      summaryCard(reply),
      histogramCard(reply),
      element("div", { className: "side-by-side" }, momentsCard(reply), coverageCard(reply)),
    ],
    chosen: ({ seed }) => ({ seed: String(seed) }),
  };
}
