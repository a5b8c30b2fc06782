// Why a request was refused, in the page's words. They come from a problem's members, and never from its `detail`.
import { formatCount, formatLevel, formatList, quoted } from "../format.js";
import { outcomeColumn, ROLES } from "../state/table.js";

/** @import { Table } from "../state/table.js" */

/** @type {Record<string, string>} the settings that may clash with one another */
const SETTINGS = {
  prior: "the chance to be best",
  method: "this interval method",
  penalty: "Firth's penalty",
  compare: "this choice of comparisons",
  alternative: "a one-sided question",
  margin: "a margin",
  baseline: "a baseline",
  strata: "strata",
  cluster: "a unit column",
  weight: "survey weights",
  time: "a column of times",
  success: "a label for success",
  trials_column: "a column of trials",
  missing: "counting blanks as failures",
};

/** @type {Record<string, string>} what the cells of a column must be, by its part */
const CELLS = {
  weight: "A weight is a number, 0 or more.",
  frequency: "This column must hold counts: whole numbers, 0 or more.",
  trials_column: "This column must hold counts: whole numbers, 0 or more.",
  offset: "An offset is a finite number.",
};

/** @param {Asked} asked */
function discordantRange({ p, p_baseline }) {
  const rule = "The share of items that differ must be at least the gap between the rates, and within what they allow";
  if (p === undefined) return `${rule}.`;
  const [least, most] = [Math.abs(p - p_baseline), Math.min(p + p_baseline, 2 - p - p_baseline)];
  return `${rule}: from ${formatLevel(least)} to ${formatLevel(most)}.`;
}

/** @type {Record<string, (asked: Asked) => string | false>} what a typed number must be, by its pointer */
const NUMBERS = {
  "/p": ({ p0, margin }) =>
    `The rate equals the ${p0 === undefined ? "baseline rate" : "target"}${margin ? " plus the margin" : ""}, ` +
    "so there is nothing to detect.",
  "/p0": () => "No number of trials can show that. The rate must lie strictly between 0% and 100%.",
  "/alternative": () => "The rate to detect lies on the side that is not tested. Change the side, or test both.",
  "/discordant": discordantRange,
  "/power": ({ power, level }) =>
    power >= 1 || power <= 1 - level
      ? `The power must lie between ${formatLevel(1 - level)} and 100%.`
      : "That power is out of reach. Ask for less, or allow more trials or a wider gap.",
  "/half_width": () => "No number of trials gives that precision. Type more points, but under 50.",
  "/trials": ({ trials }) => trials === 0 && "At least one trial is needed.",
  "/replicates": () => "The number of samples must be from 1 to a trillion.",
  "/design_effect": ({ design_effect }) => design_effect < 1 && "A design effect is 1 or more.",
  "/trials_ratio": () => "The other group may be up to a million times larger or smaller.",
  "/cluster_size": ({ cluster_size }) => cluster_size < 1 && "A unit has at least one trial.",
  "/comparisons": ({ comparisons }) => comparisons < 1 && "There is at least one comparison.",
  "/level": () => "For one side, the confidence must be above 50%.",
  "/pairs": () => "At least one item is needed.",
};

/** @param {string} text */
function capitalised(text) {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

/**
 * As in "On line 3, “w” is “-1”."
 * @param {Refusal} refusal
 */
export function placeText({ file, line, column, value }) {
  const place = line === undefined ? file : `line ${formatCount(line)}${file ? ` of ${file}` : ""}`;
  if (column === undefined || value === undefined) return place ? `See ${place}.` : "";
  const cell = `${quoted(column)} is ${value ? quoted(value) : "blank"}.`;
  return place ? `${line === undefined ? "In" : "On"} ${place}, ${cell}` : `In one row, ${cell}`;
}

/**
 * @param {Refusal} refusal
 * @param {Table | undefined} table
 * @returns {string | undefined} the setting that gave the column at fault its part
 */
export function roleAtFault({ column }, table) {
  return column ? ROLES.find((role) => table?.settings[role] === column) : undefined;
}

/**
 * Where the page has no words of its own, the server's stand as they are.
 * @param {Refusal} refusal
 * @param {Asked} asked
 * @param {Table | undefined} table
 */
export function faultText(refusal, asked, table) {
  const { detail, fields = [], pointer = "", column, value } = refusal;
  const clashing = column ? [] : fields.filter((field) => field in SETTINGS && asked[field] !== undefined);
  if (clashing.length > 1)
    return `${capitalised(formatList(clashing.map((field) => SETTINGS[field])))} do not go together. Do without one of them.`;
  if (pointer === "/outcome" && asked.model && table && outcomeColumn(table) && fields.length === 0)
    return "A model needs both successes and failures, and the rows in use have only one of them.";
  const role = roleAtFault(refusal, table) ?? "";
  const rule =
    role === "outcome" && asked.trials_column
      ? "Successes are whole numbers, from 0 to the row's trials."
      : CELLS[role];
  if (rule && value !== undefined) return `${placeText(refusal)} ${rule}`;
  return NUMBERS[pointer]?.(asked) || `${detail}.`;
}
