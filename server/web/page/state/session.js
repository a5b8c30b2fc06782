// Keeps each view's state through a reload, in the tab's own storage, which ends with the tab.
import { newTable } from "./table.js";

/** @import { State } from "./state.js" */

/**
 * @typedef {object} Session
 * @property {State} state
 * @property {number} mark on each entry of the history whose address came from this state
 */

export function newMark() {
  return Math.random();
}

/**
 * The version is that of the state's shape.
 * @param {string} view
 */
function keyOf(view) {
  return `bernoulli 0.3 ${location.pathname} ${view}`;
}

/**
 * Files cannot be stored, so their table then waits for them. What the server told is asked for again.
 * @param {string} key
 * @param {any} value
 */
function storable(key, value) {
  if (key === "seen") return null;
  return Array.isArray(value?.body) ? { ...value, body: "", isAwaited: true } : value;
}

/**
 * Storage may be full or forbidden. A reload then goes by the address alone.
 * @param {string} view
 * @param {Session} session
 */
export function remember(view, session) {
  try {
    sessionStorage.removeItem(keyOf(view));
    sessionStorage.setItem(keyOf(view), JSON.stringify(session, storable));
  } catch {
    return;
  }
}

/**
 * @param {string} view
 * @returns {Session | undefined}
 */
export function recall(view) {
  try {
    const text = sessionStorage.getItem(keyOf(view)) ?? "null";
    return JSON.parse(text, (key, value) => (key === "seen" ? newTable().seen : value)) ?? undefined;
  } catch {
    return undefined;
  }
}
