// What to say when there is no answer yet: the cause, the control that settles it, and the buttons that would.
import { Prompt } from "../api.js";
import { button, element } from "../dom.js";
import { tableOf } from "../state/state.js";
import { manualLink } from "./parts.js";
import { plainWords } from "./plain-words.js";
import { REMEDIES } from "./remedies.js";

/** @import { Problem } from "../api.js" */
/** @import { State } from "../state/state.js" */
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

/** @type {Record<string, string>} what the server refuses at these fields is always a clash of two settings */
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
  no_data: { title: "Nothing to count" },
  too_large: { title: "Too large for this server" },
  busy: { title: "The server is busy", message: "Try again in a moment.", retry: true },
  timeout: { title: "The upload stalled", message: "Try again, or send the file gzipped.", retry: true },
  too_much_work: {
    title: "Too much work",
    message: "The answer would take over half a minute. Ask for less: fewer rows, columns or samples.",
  },
};

/**
 * @param {Problem} problem
 * @param {string} cause
 * @param {Table | undefined} table
 * @returns {Advice | undefined} nothing, unless a person has only to make one more choice
 */
function nextStep(problem, cause, table) {
  const { refusal } = problem;
  const { title, code, pointer } = refusal;
  const isPrompt = problem instanceof Prompt;
  const named = refusal.fields ?? (isPrompt || code === "missing_field" ? [pointer?.slice(1) ?? ""] : []);
  const fields = table ? named.filter((field) => field in REMEDIES && (REMEDIES[field].applies?.(table) ?? true)) : [];
  if (table && fields.length > 0) {
    const [best, ...others] = fields.map((field) => REMEDIES[field]);
    return {
      title: best.title,
      message: [best.cause?.(refusal) || cause, best.text].filter(Boolean).join(" "),
      pointer: `/${fields[0]}`,
      actions: best.actions(refusal, table),
      alternatives: others.flatMap((remedy) => remedy.actions(refusal, table)),
      isFault: false,
    };
  }
  return isPrompt ? { title, message: cause, pointer, actions: [], isFault: false } : undefined;
}

/**
 * @param {Refusal} refusal
 * @param {string} cause
 * @param {Table | undefined} table
 * @returns {Advice}
 */
function fault({ title, code, pointer }, cause, table) {
  /** @type {Action[]} */
  const tryAgain = [["Try again", () => {}]];
  if (!code) return { title, message: cause, pointer, actions: pointer ? [] : tryAgain, isFault: true };
  const known = BY_CODE[code] ?? { title };
  return {
    title: known.title,
    message: known.message ?? CLASHES[pointer ?? ""] ?? cause,
    code,
    pointer: pointer ?? (table && !known.retry ? "/data" : undefined),
    actions: known.retry ? tryAgain : [],
    isFault: true,
  };
}

/**
 * @param {Problem} problem
 * @param {State} state
 * @returns {Advice}
 */
export function adviceOn(problem, state) {
  const { detail, code, pointer } = problem.refusal;
  if (code === "missing_field" && pointer === "/baseline")
    return { title: "Pick a baseline", message: "This question needs one.", pointer, actions: [], isFault: false };
  const cause = code ? plainWords(detail, pointer) : detail;
  return nextStep(problem, cause, tableOf(state)) ?? fault(problem.refusal, cause, tableOf(state));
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
