// What to say when there is no answer yet: the cause, the control that settles it, and the buttons that would.
import { Prompt } from "../api.js";
import { button, element } from "../dom.js";
import { faultText, placeText, roleAtFault } from "./faults.js";
import { folded, manualLink } from "./parts.js";
import { actionsFor, inLightOfColumns, QUESTIONS } from "./remedies.js";

/** @import { Problem } from "../api.js" */
/** @import { Field, Table } from "../state/table.js" */
/** @import { Action } from "./remedies.js" */

/**
 * @typedef {object} Advice
 * @property {string} title
 * @property {string} message
 * @property {boolean} isFault or else a normal next step
 * @property {string} [pointer] of the control
 * @property {string} [code] the server's
 * @property {string} [detail] the server's own words, where the message has others
 * @property {Action[]} actions answers to the title
 * @property {Action[]} [alternatives] less likely ways out
 */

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

/**
 * @param {Problem} problem
 * @param {Asked} asked
 * @param {Table} table
 * @returns {Advice | undefined} nothing, unless a person has only to make one more choice
 */
function nextStep(problem, asked, table) {
  const refusal = inLightOfColumns(problem.refusal, table);
  const missing = refusal.code === "missing_field" ? [refusal.pointer?.slice(1)] : [];
  // The page shortens `features` by its own setting `exclude`, which can settle any fault in a feature.
  const isFeature = asked.features?.includes(refusal.column);
  const named = [...(refusal.fields ?? []), ...missing, "exclude"]
    .map((field) => (field === "features" ? "exclude" : field))
    .filter((field) => field !== "exclude" || isFeature);
  const fields = /** @type {Field[]} */ ([...new Set(named)]);
  // A question whose answers are all ruled out is passed over, unless its control can settle it.
  const isOpen = (/** @type {Field} */ field) =>
    actionsFor(field, refusal, table, false).length > 0 ||
    ["outcome", "group_by", "baseline", "success", "where", "time_format"].includes(field);
  const [best, ...others] = fields.filter(isOpen);
  const question = QUESTIONS[best];
  if (!question) return undefined;
  const cause = [best !== "success" && best !== "trials_column" && placeText(refusal), question.text(refusal, table)];
  return {
    title: question.title,
    message: problem instanceof Prompt ? refusal.detail : cause.filter(Boolean).join(" "),
    detail: refusal.code && refusal.detail,
    pointer: `/${best}`,
    actions: actionsFor(best, refusal, table, false),
    alternatives: others.flatMap((field) => actionsFor(field, refusal, table, true)),
    isFault: false,
  };
}

/**
 * The control to mark. A cell that does not suit its column's part is settled where the column was given that part.
 * @param {Refusal} refusal
 * @param {Table | undefined} table
 */
function controlAtFault(refusal, table) {
  const { code, pointer } = refusal;
  if (!table) return pointer;
  if (pointer === "/features") return "/exclude";
  if (pointer && pointer !== "/data" && code !== "unknown_field") return pointer;
  return `/${roleAtFault(refusal, table) ?? "data"}`;
}

/**
 * @param {Problem} problem
 * @param {Asked} asked
 * @param {Table | undefined} table
 * @returns {Advice}
 */
export function adviceOn(problem, asked, table) {
  const { refusal } = problem;
  const { title, detail, code, pointer } = refusal;
  const step = table && nextStep(problem, asked, table);
  if (step) return step;
  if (problem instanceof Prompt) return { title, message: detail, pointer, actions: [], isFault: false };
  if (code === "missing_field" && pointer === "/baseline")
    return { title: "Pick a baseline", message: "This question needs one.", pointer, actions: [], isFault: false };
  /** @type {Action[]} */
  const tryAgain = [["Try again", () => {}]];
  if (!code) return { title, message: detail, pointer, actions: pointer ? [] : tryAgain, isFault: true };
  const known = BY_CODE[code] ?? { title };
  return {
    title: known.title,
    message: known.message ?? faultText(refusal, asked, table),
    code,
    pointer: known.retry ? undefined : controlAtFault(refusal, table),
    actions: known.retry ? tryAgain : [],
    isFault: true,
  };
}

/**
 * @param {Advice} advice
 * @param {(edit: () => void) => void} change
 */
export function adviceCard({ title, message, code, detail, actions, alternatives = [], isFault }, change) {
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
    detail && folded("In the API's words", element("div", { className: "hint" }, detail)),
  );
}
