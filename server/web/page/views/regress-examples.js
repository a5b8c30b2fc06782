// Made-up tables for the Regress view, and the buttons that put one in the place of the pasted table.
import { button, element } from "../dom.js";
import { announce } from "../forms/controls.js";
import { pastedTable } from "../state/table.js";

/** @import { State } from "../state/state.js" */
/** @import { Table } from "../state/table.js" */

/**
 * @param {string} title
 * @param {string} rows parted by white space, the first with the names of the columns; the last column is the outcome
 */
function example(title, rows) {
  const lines = rows.split(/\s+/);
  return { title, text: lines.join("\n"), outcome: lines[0].split(",").at(-1) };
}

const EXAMPLES = [
  example(
    "exams",
    `hours,tutor,passed
    12,private,0 2,none,0 3,none,0 4,private,0 3,none,0 12,private,1 13,none,1 9,group,1 1,private,0 2,private,0
    5,group,0 7,none,0 9,none,0 7,private,1 4,group,0 3,none,0 10,private,1 11,private,1 1,private,1 2,group,0
    7,private,1 6,group,0 13,group,1 8,private,1 6,group,0 7,private,1 10,group,1 9,private,1 3,private,0 11,none,1
    11,group,1 14,group,0 12,none,1 4,none,0 5,none,0 10,none,0 10,private,0 10,none,1 13,group,1 5,private,0
    14,group,1 1,none,0 2,none,0 14,none,1 14,group,0 5,group,0 2,none,1 5,private,1 1,group,0 13,private,1
    10,private,1 9,private,1 4,none,0 7,none,1 3,private,0 11,group,1 7,private,1 1,private,0 4,private,0 10,none,0
    8,none,0 6,private,1 4,group,0 2,group,0 9,none,1 10,group,0 8,none,1 14,private,1 13,private,1 3,private,0
    9,none,1 9,group,0 4,none,0 5,group,0 7,private,0 11,none,1 5,none,0 11,group,1 10,group,0 4,none,0 6,private,0
    12,group,1 12,private,1 10,group,1 1,private,0 10,private,1 4,group,0 12,group,1 13,private,1 7,none,0
    14,group,1 11,group,0 5,none,0 13,none,0 6,none,1 2,private,1 9,private,0 12,group,1 10,private,1 6,group,0
    13,none,1 7,private,1 6,none,0 3,group,0 3,none,0 10,group,1 12,private,1 5,group,0 9,group,1 13,group,1
    3,none,0 4,none,0 8,none,1 8,group,0 6,none,1 6,private,0 2,private,0 9,group,0 14,private,1 3,private,0`,
  ),
  example(
    "separated doses",
    `dose,age,responded
    1,34,0 2,51,0 2,29,0 3,62,0 3,45,0 4,38,0 4,57,0 5,41,0 5,66,0 6,48,1 6,33,1 7,59,1 7,44,1 8,36,1 9,63,1
    9,52,1`,
  ),
];

export function exampleTable({ text, outcome } = EXAMPLES[0]) {
  return pastedTable(text, { outcome });
}

/**
 * The latest of the person's own tables: this one, unless it is empty or an example.
 * @param {Table} table
 */
function ownTable(table) {
  const isOwn = table.body && !EXAMPLES.some(({ text }) => text === table.body);
  return isOwn ? table : table.setAside;
}

/**
 * @param {State} state
 * @returns {import("../forms/controls.js").Control}
 */
export function exampleButtons({ tables }) {
  const node = element("p", { className: "hint examples" }, "Made-up data:");
  /** @type {(title: string, table: () => Table) => HTMLButtonElement} */
  const swapButton = (title, table) =>
    button(
      title,
      () => {
        tables.table = table();
        announce(node);
      },
      { className: "link" },
    );
  const examples = EXAMPLES.map((example) =>
    swapButton(example.title, () => ({ ...exampleTable(example), setAside: ownTable(tables.table) })),
  );
  const back = swapButton("Back to your table", () => tables.table.setAside ?? tables.table);
  node.append(...examples, back);
  return { node, show: () => (back.hidden = !tables.table.setAside) };
}
