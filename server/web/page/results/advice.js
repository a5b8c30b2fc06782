// What to say when there is no answer yet: the cause, the control that settles it, and the buttons that would.
import { Prompt } from "../api.js";
import { button, element } from "../dom.js";
import { manualLink } from "./parts.js";
import { plainWords } from "./plain-words.js";
import { likeliestFirst, REMEDIES } from "./remedies.js";

/** @import { Problem } from "../api.js" */
/** @import { Table } from "../state/table.js" */
/** @import { Action } from "./remedies.js" */

/**
 * @typedef {object} Advice
 * @property {string} title
 * @property {string} message
 * @property {boolean} isFault or else a normal next step
 * @property {string} [pointer] of the control
 * @property {string} [code] the server's
 * @property {Action[]} actions answers to the title
 * @property {Action[]} [alternatives] less likely ways out
 */

/** @type {Record<string, string>} a value that the server finds invalid at these fields clashes with another setting */
const CLASHES = {
  "/prior":
    "The chance to be best needs independent trials. Turn it off, or do without strata and weights, and count each unit once.",
  "/method":
    "This interval method does not go with a unit column, weights or strata. Pick another, or do without those.",
  "/penalty": "Firth's penalty does not go with a unit column or weights. Do without one or the other.",
  "/compare": "Comparing every pair needs a two-sided question, and takes up to 200 groups. Pick a baseline instead.",
  "/strata": "Strata need independent trials of equal weight. Do without weights, and count each unit once.",
};

/** @type {Record<string, {title: string, message?: string, retry?: boolean}>} */
const BY_CODE = {
  malformed_body: { title: "The table cannot be read" },
  invalid_value: { title: "Something does not fit" },
  unknown_field: {
    title: "This JSON is not a list of rows",
    message: "Save the rows alone: as a list of records, as JSON Lines or as CSV.",
  },
  no_convergence: { title: "No fit was found" },
  no_data: { title: "Nothing to count" },
  too_large: { title: "Too large for this server" },
  busy: { title: "The server is busy", message: "Try again in a moment.", retry: true },
  timeout: { title: "The upload stalled", message: "Try again, or send the file gzipped.", retry: true },
  too_much_work: {
    title: "Too much work",
    message: "The answer would take over half a minute. Ask for less: fewer rows, columns or samples.",
  },
};

/** The settings that give a column a part to play. */
const ROLES = /** @type {const} */ ([
  "outcome",
  "trials_column",
  "frequency",
  "weight",
  "cluster",
  "offset",
  "group_by",
  "subgroup",
]);

/**
 * @param {Problem} problem
 * @param {string[]} features
 * @returns {string[]} the fields that could settle it, the likeliest first
 */
function settlingFields(problem, features) {
  const { code, pointer = "", column = "" } = problem.refusal;
  const named = likeliestFirst(problem.refusal);
  if (named) return named;
  if (problem instanceof Prompt || code === "missing_field") return [pointer.slice(1)];
  return ["/data", "/features"].includes(pointer) && features.includes(column) ? ["exclude"] : [];
}

/**
 * @param {Problem} problem
 * @param {string} cause
 * @param {Table | undefined} table
 * @param {string[]} named the fields that could settle it
 * @returns {Advice | undefined} nothing, unless a person has only to make one more choice
 */
function nextStep(problem, cause, table, named) {
  const { refusal } = problem;
  const { title, pointer } = refusal;
  const fields = table ? named.filter((field) => field in REMEDIES && (REMEDIES[field].applies?.(table) ?? true)) : [];
  if (table && fields.length > 0) {
    const [best, ...others] = fields.map((field) => REMEDIES[field]);
    return {
      title: best.title,
      message: [best.cause?.(refusal) || cause, best.text].filter(Boolean).join(" "),
      pointer: `/${fields[0]}`,
      actions: best.actions(refusal, table),
      alternatives: others.flatMap((remedy) => (remedy.alternatives ?? remedy.actions)(refusal, table)),
      isFault: false,
    };
  }
  return problem instanceof Prompt ? { title, message: cause, pointer, actions: [], isFault: false } : undefined;
}

/**
 * The control to mark. A cell that does not suit its column's part is settled where the column was given that part.
 * @param {Refusal} refusal
 * @param {Table | undefined} table
 */
function controlAtFault({ code, pointer, column }, table) {
  if (!table) return pointer;
  if (pointer === "/features") return "/exclude";
  if (pointer && pointer !== "/data" && code !== "unknown_field") return pointer;
  const role = column && ROLES.find((each) => table.settings[each] === column);
  return `/${role || "data"}`;
}

/**
 * @param {Refusal} refusal
 * @param {string} cause
 * @param {Table | undefined} table
 * @returns {Advice}
 */
function fault(refusal, cause, table) {
  const { title, code, pointer } = refusal;
  /** @type {Action[]} */
  const tryAgain = [["Try again", () => {}]];
  if (!code) return { title, message: cause, pointer, actions: pointer ? [] : tryAgain, isFault: true };
  const known = BY_CODE[code] ?? { title };
  const clash = code === "invalid_value" ? CLASHES[pointer ?? ""] : undefined;
  return {
    title: known.title,
    message: known.message ?? clash ?? cause,
    code,
    pointer: known.retry ? undefined : controlAtFault(refusal, table),
    actions: known.retry ? tryAgain : [],
    isFault: true,
  };
}

/**
 * @param {Problem} problem
 * @param {Table | undefined} table
 * @param {string[]} features the columns that can be left out
 * @returns {Advice}
 */
export function adviceOn(problem, table, features) {
  const { detail, code, pointer } = problem.refusal;
  if (code === "missing_field" && pointer === "/baseline")
    return { title: "Pick a baseline", message: "This question needs one.", pointer, actions: [], isFault: false };
  const cause = code ? plainWords(detail, pointer) : detail;
  return nextStep(problem, cause, table, settlingFields(problem, features)) ?? fault(problem.refusal, cause, table);
}

/**
 * @param {Advice} advice
 * @param {(edit: () => void) => void} change
 */
export function adviceCard({ title, message, code, actions, alternatives = [], isFault }, change) {
  /** @type {(offered: Action[], className: string) => import("../dom.js").Child} */
  const buttons = (offered, className) =>
    offered.length > 0 &&
    element(
      "div",
      { className: "actions" },
      ...offered.map(([label, edit]) => button(label, () => change(edit), { className })),
    );
  return element(
    "div",
    { className: isFault ? "card empty refused" : "card empty" },
    element("h2", { className: "headline" }, title),
    element("p", {}, message, " ", manualLink(code)),
    buttons(actions, "answer"),
    buttons(alternatives, "link"),
  );
}
