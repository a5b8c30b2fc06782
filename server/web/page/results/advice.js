// What to say when there is no answer yet: the cause, the control that settles it, and the buttons that would.
import { Prompt } from "../api.js";
import { button, element } from "../dom.js";
import { tableOf } from "../state/state.js";
import { manualLink } from "./parts.js";
import { plainWords } from "./plain-words.js";
import { REMEDIES } from "./remedies.js";

/** @import { Problem } from "../api.js" */
/** @import { State } from "../state/state.js" */
/** @import { Action } from "./remedies.js" */

/**
 * @typedef {object} Advice
 * @property {string} title
 * @property {string} message
 * @property {boolean} isFault or else a normal next step
 * @property {string} [pointer] of the control
 * @property {string} [code] the server's
 * @property {Action[]} actions
 */

/** @type {Record<string, string>} what the server refuses at these fields is always a clash of two settings */
const CLASHES = {
  "/prior":
    "The chance to be best needs independent trials. Turn it off, or do without strata and weights, and count each unit once.",
  "/method":
    "This interval method does not go with a unit column, weights or strata. Pick another, or do without those.",
  "/penalty": "Firth's penalty does not go with a unit column or weights. Do without one or the other.",
  "/compare": "Comparing every pair needs a two-sided question, and takes up to 200 groups. Pick a baseline instead.",
  "/reduce": "Counting each unit once does not go with a number of tries. Do without one or the other.",
};

/** @type {Record<string, [title: string, message: string]>} */
const BY_CODE = {
  busy: ["The server is busy", "Try again in a moment."],
  timeout: ["The upload stalled", "The connection was too slow. Try again, or send the file gzipped."],
  too_much_work: [
    "Too much work",
    "The answer would take over half a minute. Ask for less: fewer rows, columns or samples.",
  ],
};

/** @type {Action} */
const TRY_AGAIN = ["Try again", () => {}];

/**
 * @param {Problem} problem
 * @param {State} state
 * @returns {Advice}
 */
export function adviceOn(problem, state) {
  const { refusal } = problem;
  const { title, detail, code, pointer } = refusal;
  const table = tableOf(state);
  const cause = code ? plainWords(detail, pointer) : detail;

  const fields = (refusal.fields ?? [pointer?.slice(1) ?? ""]).filter((field) => field in REMEDIES);
  const isQuestion = refusal.fields !== undefined || problem instanceof Prompt || code === "missing_field";
  if (table && isQuestion && fields.length > 0) {
    const remedies = fields.map((field) => REMEDIES[field]);
    const message = [cause, ...remedies.flatMap(({ text }) => text ?? [])].join(" ");
    const actions = remedies.flatMap((remedy) => remedy.actions(refusal, table));
    return { title: remedies[0].title, message, pointer: `/${fields[0]}`, actions, isFault: false };
  }
  if (problem instanceof Prompt) return { title, message: detail, pointer, actions: [], isFault: false };
  if (code === "missing_field" && pointer === "/baseline")
    return { title: "Pick a baseline", message: "This question needs one.", pointer, actions: [], isFault: false };
  if (code && code in BY_CODE) {
    const [known, message] = BY_CODE[code];
    return { title: known, message, code, actions: code === "too_much_work" ? [] : [TRY_AGAIN], isFault: true };
  }
  const message = (code && CLASHES[pointer ?? ""]) || cause;
  const control = pointer || (table && code ? "/data" : undefined);
  return { title, message, code, pointer: control, actions: control || code ? [] : [TRY_AGAIN], isFault: true };
}

/**
 * @param {Advice} advice
 * @param {(edit: () => void) => void} change
 */
export function adviceCard({ title, message, code, actions, isFault }, change) {
  const buttons = actions.map(([label, edit]) => button(label, () => change(edit)));
  return element(
    "div",
    { className: isFault ? "card empty refused" : "card empty" },
    element("h2", { className: "headline" }, title),
    element("p", {}, message, " ", manualLink(code)),
    buttons.length > 0 && element("div", { className: "actions" }, ...buttons),
  );
}
