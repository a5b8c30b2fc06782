// The editable list of groups and their counts.
import { Problem, Prompt } from "../api.js";
import { button, element, findAll } from "../dom.js";
import { addGroup, baselineOf, forgetRemoved, liveGroups, nameOf } from "../state/groups.js";
import { announce, showText } from "./controls.js";
import { readSample } from "./parse.js";

/** @import { Group, GroupList } from "../state/groups.js" */
/** @import { Control } from "./controls.js" */

/** @type {["name" | "successes" | "trials", string][]} */
const CELLS = [
  ["name", "Name"],
  ["successes", "Successes"],
  ["trials", "Trials"],
];

/** @param {Group} group */
function pointerTo(group) {
  return `/rows/${group.id}`;
}

/** One line of text, which wraps where it is long. */
function nameBox() {
  const box = element("textarea", { rows: 1, spellcheck: false });
  box.onkeydown = (event) => event.key !== "Enter";
  return box;
}

/**
 * Whether its name or a count is too long for the three to share a line.
 * @param {Group} group
 */
function isLong({ name, successes, trials }) {
  return name.length > 12 || Math.max(successes.length, trials.length) > 6;
}

/**
 * A removed group leaves a line in its place. Were the next row to move up, a double click would remove that one too.
 * @param {Group} group
 */
function groupRow(group) {
  const inputs = CELLS.map(([cell]) => {
    const input = cell === "name" ? nameBox() : element("input", { inputMode: "numeric" });
    input.oninput = () => (group[cell] = input.value.replaceAll("\n", ""));
    input.dataset.pointer = `${pointerTo(group)}/${cell}`;
    return input;
  });
  inputs[0].placeholder = nameOf({ ...group, name: "" });
  const cross = button("×", () => setRemoved(true));
  const undo = button("", () => setRemoved(false), { className: "link" });
  const cells = element("div", { className: "field group-row" }, ...inputs, cross);
  const gap = element("div", { className: "removed" }, undo);

  /** @param {boolean} removed */
  function setRemoved(removed) {
    group.removed = removed;
    announce(cells);
    (removed ? undo : inputs[0]).focus();
  }

  /** @param {number} place among the groups that are not removed, from 1 */
  function show(place) {
    cells.hidden = group.removed;
    gap.hidden = !group.removed;
    undo.textContent = `Bring back ${nameOf(group)}`;
    cross.ariaLabel = `Remove group ${place}`;
    CELLS.forEach(([cell, label], index) => {
      showText(inputs[index], group[cell]);
      inputs[index].ariaLabel = `${label} of group ${place}`;
    });
  }

  return { group, nodes: [cells, gap], show };
}

/**
 * @param {() => GroupList} list
 * @returns {Control}
 */
export function groupRows(list) {
  const headings = ["Group", "Successes", "Trials"].map((text) => element("span", {}, text));
  const body = element("div", { className: "group-rows" });
  const add = button("Add a group", () => {
    forgetRemoved(list());
    addGroup(list());
    announce(body);
    findAll(body, "textarea", HTMLTextAreaElement).at(-1)?.focus();
  });
  /** @type {ReturnType<typeof groupRow>[]} */
  let rows = [];

  function show() {
    const groups = list().rows;
    if (groups.length !== rows.length || groups.some((group, index) => group !== rows[index].group)) {
      rows = groups.map(groupRow);
      body.replaceChildren(...rows.flatMap(({ nodes }) => nodes));
    }
    const live = liveGroups(list());
    node.classList.toggle("roomy", groups.some(isLong));
    for (const row of rows) row.show(live.indexOf(row.group) + 1);
  }

  const head = element("div", { className: "group-row", ariaHidden: "true" }, ...headings);
  const node = element("div", { className: "stack groups" }, head, body, add);
  return { node, show };
}

/**
 * The groups to send. A row with no counts yet is passed over, unless it is the baseline, which no other may replace.
 * @param {GroupList} list
 */
export function readGroups(list) {
  const baseline = baselineOf(list);
  const inUse = liveGroups(list).filter((row) => row === baseline || (row.successes + row.trials).trim());
  if (inUse.length === 0) throw new Prompt({ title: "Add a group", detail: "Type each group's successes and trials." });
  const names = inUse.map(nameOf);
  return inUse.map((group, index) => {
    const name = names[index];
    if (names.indexOf(name) < index) {
      const detail = `Two groups are named “${name}”.`;
      throw new Problem({ title: "Rename a group", detail, pointer: `${pointerTo(group)}/name` });
    }
    return { group, name, counts: readSample(group, pointerTo(group)) };
  });
}
