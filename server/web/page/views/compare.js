// Groups, and their differences from a baseline.
import { Prompt } from "../api.js";
import { element, find } from "../dom.js";
import {
  formatCount,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatNumber,
  formatProbability,
  formatPValue,
} from "../format.js";
import { offer, valuesOf } from "../forms/form.js";
import { groupRows } from "../forms/group-rows.js";
import { parseCount, parseProbability } from "../forms/parse.js";
import { tableInput } from "../forms/table.js";
import { shortName } from "../methods.js";
import { forestPlot } from "../plots/forest.js";
import { card, hint, name, strong, summary, table } from "../results.js";

const EXAMPLE = [
  ["control", "48", "400"],
  ["new layout", "74", "400"],
  ["new wording", "55", "400"],
];
const MAX_BASELINE_CHOICES = 1000;

/** @type {Record<string, string>} */
const COMPARISON_NOTES = {
  "miettinen-nurminen":
    "Intervals and p-value are from the Miettinen-Nurminen score test, and the exact p-value is Fisher's.",
  tango: "Interval and p-value are from Tango's score test for pairs, and the exact p-value is McNemar's.",
  anytime: "These intervals hold however often you look. No p-value would, so none is given.",
};

/** @param {GroupsReply} reply */
function sentence({ groups, comparisons, level }) {
  if (!comparisons?.length) {
    return [
      `${formatCountOf(groups.length, "group")}. ${groups.length > 1 ? "Pick a baseline" : "Add another"} to see differences.`,
    ];
  }
  const [{ group, baseline, difference }] = comparisons;
  if (comparisons.length === 1) {
    const { value, from, to } = formatInterval(difference.estimate, difference);
    return [
      "The rate of ",
      name(group),
      " minus that of ",
      name(baseline),
      " is ",
      strong(value),
      `, and with ${formatLevel(level)} confidence the true difference lies between `,
      strong(from),
      " and ",
      strong(to),
      ".",
    ];
  }
  const anytime = comparisons[0].method === "anytime";
  const differing = comparisons.filter(({ difference: { lower, upper }, p_value_holm }) =>
    anytime ? lower > 0 || upper < 0 : (p_value_holm ?? 1) < 1 - level,
  );
  const subject =
    differing.length === 1 ? element("strong", {}, name(differing[0].group)) : strong(formatCount(differing.length));
  return [
    `Of ${formatCountOf(comparisons.length, "group")} compared with `,
    name(baseline),
    ", ",
    differing.length === 0 ? strong("none") : subject,
    ` ${differing.length > 1 ? "are" : "is"} shown to differ at the ${formatLevel(1 - level)} level, `,
    anytime ? "each taken alone." : "allowing for the number of comparisons.",
  ];
}

/** @param {GroupsReply} reply */
function summaryCard(reply) {
  const { homogeneity } = reply;
  return summary(
    sentence(reply),
    [
      ["Trials in all", formatCount(reply.groups.reduce((sum, group) => sum + group.trials, 0))],
      homogeneity && [`Pearson's χ², ${formatCount(homogeneity.df)} df`, formatNumber(homogeneity.statistic)],
      homogeneity && ["p-value of equal rates", formatPValue(homogeneity)],
    ],
    reply,
  );
}

/** @param {GroupsReply} reply */
function groupsCard({ groups, comparisons, level }) {
  const rows = groups.map((group) => ({
    group,
    label: group.name,
    estimate: group.p_hat,
    bounds: group.interval,
    tone: group.name === comparisons?.[0]?.baseline ? "edge" : "accent",
    ...formatInterval(group.p_hat, group.interval, formatProbability),
  }));
  return card(
    "Each group's rate",
    forestPlot(rows, { description: "The rate of each group, with its interval", axis: "p", domain: [0, 1] }),
    table("Groups", rows, {
      Group: (row) => name(row.label),
      Successes: ({ group }) => formatCount(group.successes),
      Trials: ({ group }) => formatCount(group.trials),
      p̂: (row) => row.value,
      [`${formatLevel(level)} interval (${shortName(groups[0].interval.method)})`]: (row) => row.range,
    }),
  );
}

/** @param {GroupsReply} reply */
function differencesCard({ comparisons, level }) {
  if (!comparisons?.length) return null;
  const rows = comparisons.map((comparison) => ({
    comparison,
    label: comparison.group,
    estimate: comparison.difference.estimate,
    bounds: comparison.difference,
    ratio: comparison.ratio && formatInterval(comparison.ratio.estimate, comparison.ratio),
    ...formatInterval(comparison.difference.estimate, comparison.difference),
  }));
  const [{ method, ratio }] = comparisons;
  const tested = method !== "anytime";
  const several = rows.length > 1;
  return card(
    `Differences from the baseline, with ${formatLevel(level)} intervals`,
    forestPlot(rows, {
      description: "Each group's difference from the baseline",
      axis: "Group minus baseline",
      reference: 0,
    }),
    table("Comparisons", rows, {
      Group: (row) => name(row.label),
      Difference: (row) => `${row.value} (${row.range})`,
      Ratio: ratio !== null && ((row) => row.ratio && `${row.ratio.value} (${row.ratio.range})`),
      "p-value": tested && (({ comparison }) => formatPValue(comparison)),
      Holm:
        tested &&
        several &&
        (({ comparison: c }) => formatPValue({ p_value: c.p_value_holm, log_p_value: c.log_p_value_holm })),
      Exact:
        tested && (({ comparison: c }) => formatPValue({ p_value: c.p_value_exact, log_p_value: c.log_p_value_exact })),
    }),
    hint(COMPARISON_NOTES[method], tested && several && " Only Holm's p-value allows for the number of comparisons."),
  );
}

/**
 * @param {HTMLFormElement} form
 * @returns {import("../view.js").View}
 */
export function compareView(form) {
  const rows = groupRows(form);
  const baselines = find(form, "[name=baseline]", HTMLSelectElement);
  const tableSource = tableInput(form);
  // A baseline picked among the groups of one column means nothing in another.
  form.addEventListener("input", ({ target }) => {
    if (target instanceof Element && target.matches("[name=source], [name=group_by], [type=file]"))
      offer(baselines, []);
  });

  return {
    prepare: (link) => rows.fill(link, EXAMPLE),

    async request(values, signal) {
      const settings = { method: values.method, level: parseProbability(values.level) };
      if (values.source === "pairs") {
        const cells = ["both", "first_only", "second_only", "neither"].map((cell) => [cell, parseCount(values[cell])]);
        return { path: "fit", fields: { pairs: Object.fromEntries(cells), ...settings } };
      }
      if (values.source === "file") {
        const { table, fields } = await tableSource.read(signal);
        if (!fields.group_by)
          throw new Prompt({ title: "No groups", detail: "The table needs a column of groups beside the outcomes." });
        return {
          path: "fit",
          table,
          fields: { ...fields, baseline: valuesOf(form).baseline || undefined, ...settings },
        };
      }
      const groups = rows.read();
      const names = [...groups.keys()];
      offer(baselines, names);
      const baseline = names.length > 1 ? baselines.value || names[0] : undefined;
      return { path: "fit", fields: { groups: Object.fromEntries(groups), baseline, ...settings } };
    },

    /** @param {GroupsReply} reply */
    async present(reply) {
      if (valuesOf(form).source === "file") {
        offer(
          baselines,
          reply.groups.slice(0, MAX_BASELINE_CHOICES).map((group) => group.name),
        );
      }
      return [summaryCard(reply), groupsCard(reply), differencesCard(reply)];
    },
  };
}
