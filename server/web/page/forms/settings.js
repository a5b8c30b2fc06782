// The controls for the statistical settings that views share, and their fields.
import { METHODS, shortName } from "../methods.js";
import { bindSetting, tableOf } from "../state/state.js";
import { checkBox, menu } from "./controls.js";
import { required, readRate } from "./parse.js";

/** @import { State, Values } from "../state/state.js" */

export const INTERVAL_DEFAULTS = { method: "exact", level: "0.95", alternative: "two-sided" };

/** @param {Values} settings */
export function intervalFields({ method, level, alternative }) {
  return {
    method,
    level: required(readRate, level, "/level"),
    alternative: alternative === "two-sided" ? undefined : alternative,
  };
}

/** @param {State} state */
export function methodMenu(state) {
  return menu("Interval method", bindSetting(state, "method"), () => {
    const settings = tableOf(state)?.settings;
    const onEffectiveTrials = settings && (settings.weight || (settings.cluster && !settings.reduce));
    return Object.entries(onEffectiveTrials ? { ...METHODS, exact: shortName("exact", true) } : METHODS);
  });
}

/** @param {State} state */
export function levelMenu(state) {
  return menu("Confidence", bindSetting(state, "level"), [
    ["0.8", "80%"],
    ["0.9", "90%"],
    ["0.95", "95%"],
    ["0.99", "99%"],
    ["0.999", "99.9%"],
  ]);
}

/**
 * @param {State} state
 * @param {string} greater the name of that side
 * @param {string} less
 */
export function sidesMenu(state, greater, less) {
  return menu("Sides", bindSetting(state, "alternative"), [
    ["two-sided", "Two-sided"],
    ["greater", greater],
    ["less", less],
  ]);
}

/** @param {State} state */
export function stopEarlyBox(state) {
  return checkBox("I may stop early", bindSetting(state, "method"), {
    on: "anytime",
    off: INTERVAL_DEFAULTS.method,
    help: "Wider intervals, which hold however often you look.",
  });
}
