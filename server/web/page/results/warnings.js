// A reply's warnings, in the page's words. The server's own are for programmers, and name its fields.
import { element } from "../dom.js";
import { formatCountOf, formatList, quoted } from "../format.js";
import { manualLink } from "./parts.js";
import { plainWords } from "./plain-words.js";
import { leftOutText } from "./reading.js";

/** @param {{name: string}[]} [items] */
function namesOf(items = []) {
  return formatList(items.map(({ name }) => quoted(name)));
}

/** @param {AnyReply} reply */
function missingValues({ table }) {
  const [worst] = [...(table?.left_out ?? [])].sort((a, b) => b.rows - a.rows);
  const what = worst ? `Left out: ${leftOutText(worst)}.` : "Missing values were left out.";
  return `${what} The answer is biased if being missing depends on the outcome.`;
}

/** @param {AnyReply} reply */
function labelNotFound({ table }) {
  const seen = table?.failure?.length ? ` The rows have ${formatList(table.failure.map(quoted))}.` : "";
  return `A label that you count as a success is in no row.${seen}`;
}

/** @type {Record<string, string | ((reply: AnyReply) => string)>} blank where the page has no need of it */
const WORDINGS = {
  missing_values: missingValues,
  label_not_found: labelNotFound,
  boundary: "Where all outcomes are alike, the Wald interval has no width. Pick another interval method.",
  wald_unreliable: "At these counts the Wald interval misses more often than it says. Pick another interval method.",
  not_independent:
    "The outcomes streak or alternate more than chance allows, so the interval may be wrong. If a user or a batch " +
    "has several trials, pick its unit column. Sorted data do this too, and that is harmless.",
  drift:
    "The rate changes along the data, so one figure may not describe it. Sorted data do this too, and that is harmless.",
  overdispersed: "The rows vary more than one rate allows, so the intervals are too narrow. Pick a unit column.",
  small_expected_counts: ({ comparisons }) =>
    Array.isArray(comparisons) && comparisons.length > 0
      ? ""
      : "Some counts are too small for the test of equal rates. Pick a baseline.",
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
  few_events: ({ clusters }) =>
    "There are few events for this many terms, so the intervals are rough." +
    (clusters ? "" : " Likelihood intervals or Firth's penalty do better."),
  few_clusters:
    "A category lies in under ten units, so its intervals are too narrow. Merge it with another, or use Compare, " +
    "which allows for few units.",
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
      const wording = code in WORDINGS ? WORDINGS[code] : plainWords(message);
      const text = typeof wording === "function" ? wording(reply) : wording;
      return text && element("li", {}, text, " ", manualLink(code));
    });
  return notes.some(Boolean) && element("ul", { className: "warnings", ariaLabel: "Warnings" }, ...notes);
}
