// The two ways in for a table: files, and a box to paste into.
import { element } from "../dom.js";
import { formatList, formatSize } from "../format.js";
import { takeFiles } from "../state/state.js";
import { edited, firstLine, replaced } from "../state/table.js";
import { showText } from "./controls.js";

/** @import { State } from "../state/state.js" */
/** @import { Control } from "./controls.js" */

/**
 * @param {State} state
 * @returns {Control}
 */
export function fileChooser(state) {
  const input = element("input", { type: "file", multiple: true, className: "unseen" });
  const [title, subtitle] = [element("strong"), element("span")];
  input.dataset.pointer = "/data";

  function show() {
    const { body } = state.tables.file;
    const files = typeof body === "string" ? [] : body;
    const size = formatSize(files.reduce((sum, file) => sum + file.size, 0));
    title.textContent = formatList(files.map(({ name }) => name)) || "Drop a file, or choose one";
    subtitle.textContent = files.length > 0 ? `${size} · choose another` : "CSV, TSV or JSON; several make one table";
    // The input holds dropped files too, for the fetch call that the page shows.
    const held = new DataTransfer();
    for (const file of files) held.items.add(file);
    input.files = held.files;
  }

  // A browser tells of no change when the path is the same as before, though the file may not be.
  input.onclick = () => void (input.value = "");
  input.oncancel = show;
  input.oninput = () => input.files?.length && takeFiles(state, [...input.files]);
  const zone = element("label", { className: "drop" }, input, title, subtitle);
  return { node: element("div", { className: "field" }, zone), show };
}

/**
 * An edit keeps the table's settings. Text that replaces all of it is another table, unless it undoes a deletion.
 * @param {string} label
 * @param {State} state
 * @param {string} source
 * @returns {Control}
 */
export function pasteBox(label, state, source) {
  const box = element("textarea", { rows: 6, wrap: "off", spellcheck: false });
  let replacesAll = false;
  let deleted = "";
  box.dataset.pointer = "/data";
  box.onbeforeinput = () => void (replacesAll = box.selectionEnd - box.selectionStart >= box.value.trim().length);
  box.oninput = () => {
    const table = state.tables[source];
    const isAnother = replacesAll && box.value && box.value !== (table.body || deleted);
    deleted = box.value ? "" : String(table.body);
    state.tables[source] = (isAnother ? replaced : edited)(table, firstLine(box.value) || table.name, box.value);
  };
  return {
    node: element("div", { className: "field" }, element("label", {}, label, box)),
    show: () => showText(box, String(state.tables[source].body)),
  };
}
