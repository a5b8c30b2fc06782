// A plan's curve: what each number of trials would buy.
import { formatCount, formatPercent, formatPoints } from "../format.js";
import { card, folded, table } from "../results/parts.js";
import { colour, DOTS, numberAxis, percentAxis, plot, rule } from "./chart.js";

/** @typedef {PlanReply["curve"][number]} Point */

/** @type {Record<string, string>} */
const COUNTED = { groups: "Trials in the baseline", pairs: "Items" };

/** @param {PlanReply} plan */
function measureOf({ kind }) {
  if (kind === "precision") {
    return {
      title: "How the interval narrows",
      label: "Give or take",
      axis: percentAxis("Give or take, in points", { min: 0 }, ""),
      height: (/** @type {Partial<Point>} */ point) => point.half_width ?? 0,
      format: formatPoints,
    };
  }
  const label = kind === "demonstration" ? "Chance to pass" : "Power";
  return {
    title: kind === "demonstration" ? "The chance to pass" : "How the power grows",
    label,
    axis: percentAxis(label, { min: 0, max: 1 }),
    height: (/** @type {Partial<Point>} */ point) => point.power ?? 0,
    format: formatPercent,
  };
}

/** @param {PlanReply} plan */
export function curveCard(plan) {
  const counted = COUNTED[plan.kind] ?? "Trials";
  const { title, label, axis, height, format } = measureOf(plan);
  const answer = { ...DOTS, radius: 6, hoverRadius: 6, backgroundColor: colour("contrast") };
  const line = { showLine: true, radius: 0, borderWidth: 2.5, borderColor: colour("accent"), clip: 4 };
  const datasets = [
    { ...answer, data: [{ x: plan.trials, y: height(plan) }] },
    { ...line, data: plan.curve.map((point) => ({ x: point.trials, y: height(point) })) },
  ];
  /** @param {{parsed: {x: number, y: number}}} item */
  const tooltip = ({ parsed }) => `${formatCount(parsed.x)}: ${format(parsed.y)}`;
  const figure = plot(
    `${label} against the number of trials`,
    {
      type: "scatter",
      data: { datasets },
      options: {
        scales: { x: numberAxis(counted, { min: 0, max: plan.curve.at(-1)?.trials }), y: axis },
        interaction: { mode: "nearest", axis: "x", intersect: false },
        plugins: { tooltip: { callbacks: { label: tooltip } } },
      },
      plugins: [rule("x", plan.trials), rule("y", height(plan))],
    },
    { solid: label, dots: "This plan" },
  );
  const figures = table("The curve", plan.curve, {
    [counted]: ({ trials }) => formatCount(trials),
    [label]: (point) => format(height(point)),
  });
  return card(title, figure, folded("Figures as a table", figures));
}
