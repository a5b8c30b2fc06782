// Groups whose counts are typed. Each has an identity, which no change of its name, counts or place touches.
import { HANDFUL } from "../verdicts/groups.js";

/**
 * @typedef {object} Group
 * @property {number} id
 * @property {string} name
 * @property {string} successes
 * @property {string} trials
 * @property {string} share of the planned split
 * @property {boolean} removed it then keeps its place, so that it can be brought back
 */

/**
 * @typedef {object} GroupList
 * @property {Group[]} rows
 * @property {number | "automatic" | "none"} baseline an id, once one is chosen
 * @property {number} lastId
 */

/** What people call a baseline, the surest first. */
const BASELINE_NAMES = ["control", "ctrl", "baseline", "placebo", "original", "old", "before"];

/**
 * @param {string[]} names of groups
 * @returns {string | undefined} the one that is called as a baseline is
 */
export function namedAsBaseline(names) {
  const matches = BASELINE_NAMES.flatMap((word) => names.filter((name) => name.toLowerCase() === word));
  return matches[0];
}

/**
 * @param {Partial<Group>[]} rows
 * @param {string} [baseline] a name, or "" for none
 */
export function newGroups(rows, baseline) {
  /** @type {GroupList} */
  const list = { rows: [], baseline: baseline === "" ? "none" : "automatic", lastId: 0 };
  for (const row of rows) addGroup(list, row);
  list.baseline = list.rows.find((row) => nameOf(row) === baseline)?.id ?? list.baseline;
  return list;
}

/** @param {Group} group */
export function nameOf({ name, id }) {
  return name.trim() || `Group ${id}`;
}

/** @param {GroupList} list those that are not removed */
export function liveGroups({ rows }) {
  return rows.filter(({ removed }) => !removed);
}

/**
 * The one that is called as a baseline is, or else the first of a handful.
 * @param {GroupList} list
 * @returns {Group | undefined}
 */
export function automaticBaseline(list) {
  const live = liveGroups(list);
  const named = namedAsBaseline(live.map(nameOf));
  return live.find((group) => nameOf(group) === named) ?? (live.length > HANDFUL ? undefined : live[0]);
}

/**
 * While the chosen one is removed, the automatic one stands in for it.
 * @param {GroupList} list
 */
export function baselineOf(list) {
  if (list.baseline === "none") return undefined;
  return liveGroups(list).find(({ id }) => id === list.baseline) ?? automaticBaseline(list);
}

/**
 * @param {GroupList} list
 * @param {Partial<Group>} [values]
 */
export function addGroup(list, { name = "", successes = "", trials = "", share = "" } = {}) {
  list.lastId += 1;
  list.rows.push({ id: list.lastId, name, successes, trials, share, removed: false });
}

/** @param {GroupList} list */
export function forgetRemoved(list) {
  if (list.rows.some(({ id, removed }) => removed && id === list.baseline)) list.baseline = "automatic";
  list.rows = liveGroups(list);
}
