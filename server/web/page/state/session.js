// Keeps each view's state through a reload, in the tab's own storage, which ends with the tab.
import { tableOf } from "./state.js";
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

/** @param {string} view */
function keyOf(view) {
  return `bernoulli ${location.pathname} ${view}`;
}

/**
 * Storage may be full or forbidden. A reload then goes by the address alone.
 * @param {string} view
 * @param {Session} session
 */
export function remember(view, session) {
  try {
    sessionStorage.removeItem(keyOf(view));
    const text = JSON.stringify(session, (_, value) => (value instanceof File ? "" : value));
    sessionStorage.setItem(keyOf(view), text);
  } catch {
    return;
  }
}

/**
 * @param {string} view
 * @returns {Session | undefined}
 */
export function recall(view) {
  /** @type {Session | null} */
  let session;
  try {
    const text = sessionStorage.getItem(keyOf(view)) ?? "null";
    session = JSON.parse(text, (key, value) => (key === "seen" ? newTable().seen : value));
  } catch {
    return undefined;
  }
  if (!session) return undefined;
  // With its file gone the state holds less than the address, which may have the file's counts.
  if (session.state.source === "file" && !tableOf(session.state)?.body) session.mark = newMark();
  return session;
}
