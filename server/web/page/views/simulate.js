// Many samples at a known rate: the estimator and its intervals against theory.
import { button, element } from "../dom.js";
import { formatCountOf, formatLevel, formatNumber, formatPercent, formatProbability } from "../format.js";
import { announce, percentBox, textBox } from "../forms/controls.js";
import { fixed, note, pair, rule } from "../forms/layout.js";
import { readCount, readRate, required } from "../forms/parse.js";
import { intervalFields, levelMenu, methodMenu } from "../forms/settings.js";
import { shortName } from "../methods.js";
import { histogramCard } from "../plots/histogram.js";
import { card, hint, summary, table } from "../results/parts.js";
import { warningList } from "../results/warnings.js";
import { bindTyped } from "../state/state.js";
import { say, strong } from "../words.js";

/**
 * The digits of a mean should reach to where its own sampling error shows.
 * @param {SimulateReply} reply
 */
function errorOfMean({ theory, replicates }) {
  return 10 * Math.sqrt((theory.variance ?? 0) / replicates);
}

/** @param {SimulateReply} reply */
function summaryCard(reply) {
  const { wald, interval } = reply.coverage;
  const samples = `${formatCountOf(reply.replicates, "sample")} of ${formatCountOf(reply.trials, "trial")}`;
  const mean = strong(formatPercent(reply.mean, errorOfMean(reply)));
  const held = `The ${formatLevel(reply.level)} ${shortName(interval.method)} interval holds the true rate in`;
  const others = interval.method === "wald" ? "" : `, and Wald's in ${formatPercent(wald.simulated)}`;
  return summary(
    {
      headline: say`Over ${samples}, the estimate averages ${mean}.`,
      support: say`${held} ${strong(formatPercent(interval.simulated))} of them${others}.`,
    },
    warningList(reply, interval.method === "wald"),
  );
}

/** @param {SimulateReply} reply */
function momentsCard(reply) {
  /** @type {[string, (moments: Pick<SimulateReply, "mean" | "variance" | "share_at_p">) => string][]} */
  const rows = [
    ["Mean", ({ mean }) => formatProbability(mean, errorOfMean(reply))],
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
    "How often the interval holds the true rate",
    table("Coverage", rows, {
      Method: ({ method }) => shortName(method),
      Promised: () => formatLevel(level),
      Simulated: ({ simulated }) => formatPercent(simulated),
      Theory: ({ exact }) => formatPercent(exact),
    }),
    hint("Theory is the exact chance, summed over every count that the trials can give."),
  );
}

/** @param {import("../state/state.js").State} state */
function drawAgainButton(state) {
  const again = button("Draw again", () => {
    state.typed.experiment.seed = String(Math.floor(Math.random() * 1e6));
    announce(again);
  });
  return fixed(again);
}

/** @type {import("../view.js").View} */
export const simulateView = {
  name: "simulate",
  title: "Repeat the experiment",

  initial: () => ({
    source: "experiment",
    settings: { method: "exact", level: "0.95" },
    typed: { experiment: { p: "80%", trials: "10", replicates: "10,000", seed: "1" } },
    tables: {},
  }),

  controls: (state) => [
    note("Draw many samples at a known rate, and see how the estimate and its intervals fare."),
    pair(
      percentBox("True rate", bindTyped(state, "p")),
      textBox("Trials", bindTyped(state, "trials"), { inputMode: "numeric" }),
      textBox("Samples", bindTyped(state, "replicates"), { inputMode: "numeric" }),
      textBox("Seed", bindTyped(state, "seed"), { inputMode: "numeric", placeholder: "Random" }),
    ),
    drawAgainButton(state),
    rule(),
    methodMenu(state),
    levelMenu(state),
  ],

  async request({ typed, settings }) {
    const { p, trials, replicates, seed } = typed.experiment;
    const fields = {
      p: required(readRate, p, "/p"),
      trials: required(readCount, trials, "/trials"),
      replicates: readCount(replicates, "/replicates"),
      seed: readCount(seed, "/seed"),
      ...intervalFields(settings),
    };
    return { path: "simulate", fields };
  },

  present: async (reply) => [
    summaryCard(reply),
    histogramCard(reply),
    element("div", { className: "side-by-side" }, momentsCard(reply), coverageCard(reply)),
  ],

  equivalent: ({ seed }, state) => ({
    typed: { experiment: { ...state.typed.experiment, seed: String(seed) } },
  }),
};
