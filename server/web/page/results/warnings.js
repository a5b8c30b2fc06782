// A reply's warnings, in the page's words. The server's own are for programmers, and name its fields.
import { element } from "../dom.js";
import { formatCount, formatCountOf, formatList, quoted } from "../format.js";
import { manualLink } from "./parts.js";
import { leftOutText } from "./reading.js";

/** @param {{name: string}[]} [items] */
function namesOf(items = []) {
  return formatList(items.map(({ name }) => quoted(name)));
}

/** @param {AnyReply} reply */
function missingValues({ table, rowsLeftOut }) {
  const [worst] = [...(table?.left_out ?? [])].sort((a, b) => b.rows - a.rows);
  const rows = worst ? leftOutText(worst) : rowsLeftOut && `${formatCountOf(rowsLeftOut, "row")} with a missing value`;
  const what = rows ? `Left out: ${rows}.` : "Missing values were left out.";
  return `${what} The answer is biased if being missing depends on the outcome.`;
}

/** @param {AnyReply} reply */
function labelNotFound({ table }) {
  const absent = table?.not_found?.map(({ column, label }) => `${quoted(label)} in ${quoted(column)}`);
  return absent ? `No row has ${formatList(absent)}.` : "A label that was picked is in no row of the table.";
}

/** @param {AnyReply} reply */
function mergedLabels({ table }) {
  const merged = table?.merged?.map(({ spellings = [] }) => spellings.map(quoted).join(" = "));
  return `Spellings that differ only in case or spaces count as one label${merged ? `: ${formatList(merged)}` : ""}.`;
}

/** @param {AnyReply} reply */
function partlyPaired({ comparisons, groups = [] }) {
  const counts = new Map(groups.map(({ name, clusters }) => [name, clusters?.count ?? 0]));
  const cases = (Array.isArray(comparisons) ? comparisons : []).map(({ group, baseline, shared_clusters = 0 }) => {
    if (baseline === null) return false;
    const sizes = [group, baseline].map((name) => counts.get(name) ?? 0);
    const sides = [group, baseline].map((name, side) => `${quoted(name)} has ${formatCountOf(sizes[side], "unit")}`);
    const isPartly = shared_clusters > 0 && sizes.some((size) => size > shared_clusters);
    return isPartly && `${sides.join(" and ")}, but they share only ${formatCount(shared_clusters)}.`;
  });
  const first = cases.find(Boolean) || "Two groups share only some of their units.";
  return `${first} The difference also reflects which units each has.`;
}

/** @type {Record<string, string | ((reply: AnyReply) => string)>} blank where the page has no need of it */
const WORDINGS = {
  missing_values: missingValues,
  label_not_found: labelNotFound,
  merged_labels: mergedLabels,
  boundary: "Where all outcomes are alike, the Wald interval has no width. Pick another interval method.",
  wald_unreliable: "At these counts the Wald interval misses more often than it says. Pick another interval method.",
  not_independent:
    "The outcomes streak or alternate more than chance allows, so the interval may be wrong. If a user or a batch " +
    "has several trials, pick its unit column. Sorted data do this too, and that is harmless.",
  drift: ({ segments }) =>
    segments
      ? ""
      : "The rate changes along the data, so one figure may not describe it. Sorted data do this too, and that is harmless.",
  changed: ({ groups }) =>
    groups
      ? `The rate changed over time in ${namesOf(groups.filter(({ segments }) => segments && segments.length > 1))}, ` +
        "so one figure may not describe it."
      : "",
  overdispersed: "The rows vary more than one rate allows, so the intervals are too narrow. Pick a unit column.",
  underdispersed:
    "The units vary far less than chance allows, as where a view and its click each have a row. Count each unit " +
    "once, or filter the rows.",
  few_clusters:
    "An interval rests on very few units, or on one that outweighs the rest. It holds, but it is very wide.",
  partly_paired: partlyPaired,
  unmatched_strata:
    "Over 5% of the trials lie in strata that lack one of the two groups, and do not count in their comparison.",
  empty_group: ({ groups }) =>
    `${namesOf(groups?.filter(({ trials }) => trials === 0))}: with no trials, a group is in no comparison.`,
  sample_ratio:
    "The groups' sizes do not fit the planned split. Assignment or logging may be broken, which biases every comparison.",
  reversal:
    "Within strata the difference has the opposite sign to that of the totals, as in Simpson's paradox. " +
    "The answer above is the one within strata.",
  collinear: ({ coefficients = [] }) => {
    const dropped = coefficients.filter(({ estimate }) => estimate === null);
    return `Left out of the fit, as a combination of earlier ones: ${formatCountOf(dropped.length, "term")}, ${namesOf(dropped)}.`;
  },
  search_cut:
    "There are too many different rows to search the penalised fit in full, so an interval may be too narrow. Use fewer columns, or round them.",
  few_events: ({ clusters }) =>
    "There are few events for this many terms, so the intervals are rough." +
    (clusters ? "" : " Likelihood intervals or Firth's penalty do better."),
};
const ABOUT_WALD = ["boundary", "wald_unreliable"];

/**
 * @param {AnyReply} reply
 * @param {boolean} waldIsAnswer whether the interval on show is Wald's
 */
export function warningList(reply, waldIsAnswer) {
  const notes = reply.warnings
    .filter(({ code }) => waldIsAnswer || !ABOUT_WALD.includes(code))
    .map(({ code, message }) => {
      const wording = WORDINGS[code] ?? message;
      const text = typeof wording === "function" ? wording(reply) : wording;
      return text && element("li", {}, text, " ", manualLink(code));
    });
  return notes.some(Boolean) && element("ul", { className: "warnings", ariaLabel: "Warnings" }, ...notes);
}
