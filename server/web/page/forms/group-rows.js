// The editable list of groups and their counts.
import { Problem } from "../api.js";
import { button, element, find, findAll } from "../dom.js";
import { changed } from "./form.js";
import { parseCount } from "./parse.js";

const CELLS = ["group", "successes", "trials"];

/** @param {HTMLFormElement} form */
export function groupRows(form) {
  const list = find(form, ".group-rows", HTMLElement);
  const addButton = find(form, ".add-group", HTMLButtonElement);

  /** @param {string[]} values in the order of CELLS */
  function add(values) {
    const inputs = CELLS.map((name, index) =>
      element("input", { name, defaultValue: values[index] ?? "", inputMode: index ? "numeric" : "text" }),
    );
    const row = element("div", { className: "field group-row" }, ...inputs);
    row.append(
      button("×", () => {
        row.remove();
        addButton.focus();
        changed(form);
      }),
    );
    list.append(row);
    labelRows();
    return inputs;
  }

  function labelRows() {
    findAll(list, ".group-row", HTMLElement).forEach((row, index) => {
      const labels = ["Name of", "Successes of", "Trials of", "Remove"];
      labels.forEach((label, cell) => (row.children[cell].ariaLabel = `${label} group ${index + 1}`));
    });
  }

  /** @returns {Map<string, {successes: unknown, trials: unknown}>} without the rows that are still blank */
  function read() {
    labelRows();
    const groups = new Map();
    findAll(list, ".group-row", HTMLElement).forEach((row, index) => {
      const [label, successes, trials] = findAll(row, "input", HTMLInputElement);
      const name = label.value.trim() || `Group ${index + 1}`;
      const pointer = `/groups/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
      label.dataset.pointer = groups.has(name) ? "/repeated" : pointer;
      successes.dataset.pointer = `${pointer}/successes`;
      trials.dataset.pointer = `${pointer}/trials`;
      if (!successes.value && !trials.value) return;
      // An object cannot hold a name twice, so the server would never see this.
      if (groups.has(name)) {
        throw new Problem({ title: "Invalid value", detail: `Two groups are named "${name}".`, pointer: "/repeated" });
      }
      groups.set(name, { successes: parseCount(successes.value), trials: parseCount(trials.value) });
    });
    return groups;
  }

  /**
   * @param {URLSearchParams} link
   * @param {string[][]} example the rows for a link that has none
   */
  function fill(link, example) {
    const columns = CELLS.map((name) => link.getAll(name));
    const rows = columns[0].map((_, index) => columns.map((column) => column[index]));
    list.replaceChildren();
    for (const row of rows.length > 0 ? rows : example) add(row);
  }

  addButton.onclick = () => add([])[0].focus();
  return { read, fill };
}
