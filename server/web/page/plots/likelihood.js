// The log-likelihood beside the parabola that the Wald interval takes for it.
import { send } from "../api.js";
import { formatInterval, formatLevel, formatNumber, formatPercent } from "../format.js";
import { card, folded, hint, table } from "../results/parts.js";
import { colour, DOTS, numberAxis, percentAxis, plot, rule } from "./chart.js";

const STEPS = 200;
const STEPS_A_TABLE_ROW = 10;
/** How far the plot reaches from p̂, in lengths of the interval's arm. */
const REACH = 1.6;

/**
 * @param {number} from
 * @param {number} to
 */
function grid(from, to) {
  return Array.from({ length: STEPS + 1 }, (_, step) => (step === STEPS ? to : from + ((to - from) * step) / STEPS));
}

/**
 * @param {FitReply} fit two-sided, by the method `likelihood`
 * @param {import("../api.js").Call} call
 */
async function curvesOf({ successes, trials, p_hat, interval, wald, diagnostics }, call) {
  // The curve is at the same height at both bounds. The smaller is the more exact, unless it is the edge itself.
  const bound = interval.lower > 0 ? interval.lower : interval.upper;
  const from = Math.max(0, p_hat - 2 * REACH * (p_hat - interval.lower));
  const to = Math.min(1, p_hat + 2 * REACH * (interval.upper - p_hat));
  /** @type {LoglikReply} */
  const { points } = await send({ path: "loglik", fields: { successes, trials, p: [bound, ...grid(from, to)] } }, call);
  // Not a difference of log-likelihoods, which loses its digits in a large sample.
  const [{ y: cutoff }, ...curve] = points.map(({ p, relative_likelihood }) => ({
    x: p,
    y: Math.log(relative_likelihood),
  }));

  const curvature = diagnostics?.second_derivative ?? 0;
  /** @param {number} p */
  const parabolaAt = (p) => (curvature * (p - p_hat) ** 2) / 2;
  const waldArm = wald ? Math.sqrt((2 * cutoff) / curvature) : 0;
  const min = p_hat - REACH * Math.max(waldArm, p_hat - interval.lower);
  const max = p_hat + REACH * Math.max(waldArm, interval.upper - p_hat);
  const parabola = wald ? grid(min, max).map((p) => ({ x: p, y: parabolaAt(p) })) : [];
  const view = wald ? { min, max } : { min: Math.max(0, min), max: Math.min(1, max) };
  return { curve, parabola, parabolaAt, cutoff, waldArm, view };
}

/** @type {import("chart.js").Plugin} shades what lies outside [0, 1] */
const shadeImpossible = {
  id: "impossible",
  beforeDraw({ ctx, chartArea: { left, right, top, height }, scales }) {
    const [zero, one] = [0, 1].map((p) => scales.x.getPixelForValue(p));
    ctx.save();
    ctx.fillStyle = colour("shade")();
    if (zero > left) ctx.fillRect(left, top, zero - left, height);
    if (one < right) ctx.fillRect(one, top, right - one, height);
    ctx.restore();
  },
};

/** @param {FitReply} fit */
function caption({ p_hat, interval, wald, level }) {
  const range = (/** @type {Bounds} */ bounds) => formatInterval(p_hat, bounds, formatPercent).range;
  const curve = `The curve stays above the dotted line from ${range(interval)}: the two-sided ${formatLevel(level)} likelihood interval.`;
  if (!wald)
    return `${curve} Its maximum is on the edge, where it is not level, so no parabola fits and Wald has no interval.`;
  const cut = wald.clipped ? ", once cut back to what a probability can be" : "";
  return `${curve} The parabola gives Wald's, ${range(wald)}${cut}.`;
}

/**
 * @param {FitReply} fit two-sided, by the method `likelihood`
 * @param {import("../api.js").Call} call
 */
export async function likelihoodCard(fit, call) {
  const { curve, parabola, parabolaAt, cutoff, waldArm, view } = await curvesOf(fit, call);
  const floor = cutoff * REACH ** 2;
  /** @type {(data: {x: number, y: number}[], tone: string, style: object) => object} */
  const line = (data, tone, style) => ({
    data: data.map(({ x, y }) => ({ x, y: Math.max(y, 10 * floor) })),
    showLine: true,
    radius: 0,
    clip: 0,
    borderColor: colour(tone),
    ...style,
  });
  /** @type {(ends: number[], tone: string) => object} */
  const crossings = (ends, tone) => ({
    ...DOTS,
    data: ends.map((x) => ({ x, y: cutoff })),
    backgroundColor: colour(tone),
  });
  const datasets = [
    crossings(
      [fit.interval.lower, fit.interval.upper].filter((p) => p !== fit.p_hat),
      "accent",
    ),
    crossings(fit.wald ? [fit.p_hat - waldArm, fit.p_hat + waldArm] : [], "contrast"),
    line(parabola, "contrast", { borderWidth: 2, borderDash: [6, 4] }),
    line(curve, "accent", { borderWidth: 2.5 }),
  ];
  const scales = {
    x: percentAxis("Rate", view),
    y: numberAxis("Log-likelihood, less its maximum", { min: floor, max: -floor / 16 }),
  };
  const figure = plot(
    "The log-likelihood against p, and the parabola that matches it at its maximum",
    {
      type: "scatter",
      data: { datasets },
      options: { events: [], scales },
      plugins: [shadeImpossible, rule("y", cutoff)],
    },
    {
      solid: "Log-likelihood",
      dashed: fit.wald !== null && "Wald's parabola",
      shaded: (view.min < 0 || view.max > 1) && "Impossible values",
    },
  );
  const spacing = (curve[1].x - curve[0].x) * STEPS_A_TABLE_ROW;
  const figures = table(
    "The log-likelihood",
    curve.filter((_, step) => step % STEPS_A_TABLE_ROW === 0),
    {
      Rate: ({ x }) => formatPercent(x, spacing),
      "Log-likelihood, less its maximum": ({ y }) => formatNumber(y),
      Parabola: fit.wald !== null && (({ x }) => formatNumber(parabolaAt(x))),
    },
  );
  return card("How well each rate fits the data", figure, hint(caption(fit)), folded("Figures as a table", figures));
}
