// Many groups: a funnel plot, and a table of them all.
import { element } from "../dom.js";
import { formatCount, formatCountOf, formatCredible, formatInterval, formatLevel, formatPercent } from "../format.js";
import { funnelPlot } from "../plots/funnel.js";
import { card, hint } from "../results/parts.js";
import { sortableTable } from "../results/sortable.js";
import { claimOf } from "../verdicts/common.js";
import { isAgainstRest, isEveryPair, settledSide } from "../verdicts/comparison.js";
import { asksForAnyGap, overallRate } from "../verdicts/groups.js";
import { name } from "../words.js";

/** @import { SortableColumn } from "../results/sortable.js" */

/**
 * Each group with its own comparison, if it has one.
 * @param {GroupsReply} reply
 * @returns those that stand out first, and then by their rates
 */
function rowsOf(reply) {
  const comparisons = new Map(isEveryPair(reply) ? [] : reply.comparisons.map((each) => [each.group, each]));
  const rows = reply.groups.map((group) => {
    const comparison = comparisons.get(group.name);
    return { ...group, comparison, side: comparison && settledSide(comparison, reply) };
  });
  /** @param {(typeof rows)[number]} row */
  const rate = ({ posterior, p_hat }) => posterior?.mean ?? p_hat ?? -1;
  return rows.sort((a, b) => Number(!a.side) - Number(!b.side) || rate(b) - rate(a));
}

/** @typedef {ReturnType<typeof rowsOf>[number]} Row */

/** @param {GroupsReply} reply */
function sideNames(reply) {
  if (isAgainstRest(reply) && !reply.margin) return { above: "Above the rest", below: "Below the rest" };
  const [above, below] = /** @type {const} */ (["above", "below"]).map((side) => {
    const claim = claimOf(side, reply.margin);
    return `${claim[0].toUpperCase()}${claim.slice(1)} ${reply.baseline ?? "the rest"}`;
  });
  return { above, below };
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
export function funnelCard(reply, asked) {
  // Its limits are those of independent trials, around one rate.
  if (asked.cluster || asked.weight || asked.strata) return null;
  const rows = rowsOf(reply).sort((a, b) => (a.comparison?.log_p_value ?? 0) - (b.comparison?.log_p_value ?? 0));
  const points = rows.flatMap(({ name, trials, p_hat, side }) =>
    p_hat === null ? [] : [{ name, trials, rate: p_hat, side }],
  );
  if (points.length < 2) return null;
  const { figure, offScale } = funnelPlot(points, overallRate(reply), sideNames(reply));
  return card(
    "Each group's rate, by its size",
    figure,
    hint(
      "Small groups scatter more. By chance alone up to about 1 group in 20 falls outside the darker band. ",
      points.some(({ side }) => side) && "The marks allow for how many groups there are. ",
      offScale > 0 &&
        `${formatCountOf(offScale, "small group lies", "small groups lie")} off the scale, marked by a cross at its edge.`,
    ),
  );
}

/** @param {{value: string, range: string} | null | undefined} rate */
function rateCell(rate) {
  return rate ? [rate.value, element("small", {}, rate.range)] : ["–"];
}

/**
 * @param {GroupsReply} reply
 * @returns {SortableColumn<Row>}
 */
function verdictColumn(reply) {
  const names = sideNames(reply);
  /** @param {Row} row */
  function verdict({ name, side, comparison }) {
    if (side) return names[side];
    if (name === reply.baseline) return "Baseline";
    return comparison ? (asksForAnyGap(reply) ? "Could be chance" : "Not settled") : "";
  }
  return {
    heading: "Verdict",
    cell: (row) => [element("span", { className: row.side ?? "" }, verdict(row))],
    values: {
      verdict,
      difference: ({ comparison }) => comparison?.difference.estimate,
      adjusted_p_value: ({ comparison }) => comparison?.p_value_holm,
    },
  };
}

/** @type {Record<string, SortableColumn<Row>>} */
const COLUMNS = {
  group: { heading: "Group", cell: (row) => [name(row.name)], values: { group: (row) => row.name } },
  trials: {
    heading: "Trials",
    cell: ({ trials, successes }) => [
      formatCount(trials),
      element("small", {}, formatCountOf(successes, "success", "successes")),
    ],
    values: { trials: (row) => row.trials, successes: (row) => row.successes },
  },
  rate: {
    heading: "Rate",
    cell: ({ p_hat, interval }) => rateCell(interval && formatInterval(p_hat, interval, formatPercent)),
    values: { rate: (row) => row.p_hat, lower: (row) => row.interval?.lower, upper: (row) => row.interval?.upper },
  },
  fair: {
    heading: "Fair rate",
    cell: ({ posterior }) => rateCell(posterior && formatCredible(posterior.mean, posterior)),
    values: {
      fair_rate: (row) => row.posterior?.mean,
      fair_lower: (row) => row.posterior?.lower,
      fair_upper: (row) => row.posterior?.upper,
    },
  },
  rank: {
    heading: "Rank",
    cell: ({ rank }) => [rank ? [...new Set([rank.lower, rank.upper])].join(" to ") : "–"],
    values: { best_rank: (row) => row.rank?.lower, worst_rank: (row) => row.rank?.upper },
  },
};

/** @param {GroupsReply} reply */
export function manyGroupsCard(reply) {
  const rows = rowsOf(reply);
  const [hasFair, hasRank] = [Boolean(reply.population), rows.some(({ rank }) => rank)];
  const columns = [
    COLUMNS.group,
    ...(rows.some(({ comparison }) => comparison) ? [verdictColumn(reply)] : []),
    ...(hasRank ? [COLUMNS.rank] : []),
    ...(hasFair ? [COLUMNS.fair] : []),
    COLUMNS.rate,
    COLUMNS.trials,
  ];
  return card(
    `All ${formatCount(rows.length)} groups`,
    sortableTable("Groups", rows, columns),
    hint(
      hasFair &&
        "A fair rate discounts luck: the fewer trials a group has, the nearer it lies to the other groups' rates. ",
      hasRank && "A rank is the range of places that the data allow, from 1 for the highest rate. ",
      `Each ${formatLevel(reply.level)} interval stands alone.`,
    ),
  );
}
