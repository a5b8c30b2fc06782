// Groups whose counts are typed. Each has an identity, which no change of its name, counts or place touches.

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
 * @property {number | null} baseline an id, or null to leave the choice to the server
 * @property {number} lastId
 */

/**
 * @param {Partial<Group>[]} rows
 * @param {string} [baseline] a name, or "" for none; by default the first row
 */
export function newGroups(rows, baseline) {
  /** @type {GroupList} */
  const list = { rows: [], baseline: null, lastId: 0 };
  for (const row of rows) addGroup(list, row);
  if (baseline !== "") list.baseline = (list.rows.find((row) => nameOf(row) === baseline) ?? list.rows[0])?.id ?? null;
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
 * While the chosen one is removed, the first stands in for it.
 * @param {GroupList} list
 * @returns {Group | undefined}
 */
export function baselineOf(list) {
  if (list.baseline === null) return undefined;
  const live = liveGroups(list);
  return live.find(({ id }) => id === list.baseline) ?? live[0];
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
  list.baseline = baselineOf(list)?.id ?? null;
  list.rows = liveGroups(list);
}
