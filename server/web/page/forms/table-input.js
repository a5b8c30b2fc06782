// The two ways in for a table: a file, and a box to paste into.
import { element } from "../dom.js";
import { formatSize } from "../format.js";
import { takeFile } from "../state/state.js";
import { edited, firstLine, revised } from "../state/table.js";
import { showText } from "./controls.js";

/** @import { State } from "../state/state.js" */
/** @import { Control } from "./controls.js" */

/**
 * @param {State} state
 * @returns {Control}
 */
export function fileChooser(state) {
  const input = element("input", { type: "file", className: "unseen" });
  const [title, subtitle] = [element("strong"), element("span")];
  input.dataset.pointer = "/data";

  function show() {
    const { body } = state.tables.file;
    const chosen = body instanceof File;
    title.textContent = chosen ? body.name : "Drop a file, or choose one";
    subtitle.textContent = chosen ? `${formatSize(body.size)} · choose another` : "CSV, TSV or JSON Lines";
    // The input holds a dropped file too, for the fetch call that the page shows.
    const held = new DataTransfer();
    if (chosen) held.items.add(body);
    input.files = held.files;
  }

  // A browser tells of no change when the path is the same as before, though the file may not be.
  input.onclick = () => void (input.value = "");
  input.oncancel = show;
  input.oninput = () => input.files?.[0] && takeFile(state, input.files[0]);
  const zone = element("label", { className: "drop" }, input, title, subtitle);
  return { node: element("div", { className: "field" }, zone), show };
}

/**
 * An edit keeps the table's settings. Text that replaces all of it, under another first line, is another table.
 * @param {string} label
 * @param {State} state
 * @param {string} source
 * @returns {Control}
 */
export function pasteBox(label, state, source) {
  const box = element("textarea", { rows: 6, wrap: "off", spellcheck: false });
  let replacesAll = false;
  box.dataset.pointer = "/data";
  box.onbeforeinput = () => void (replacesAll = box.selectionEnd - box.selectionStart >= box.value.trim().length);
  box.oninput = () => {
    const table = state.tables[source];
    // An emptied box still has its table's name, so that an undo brings the settings back.
    const name = firstLine(box.value) || table.name;
    state.tables[source] = (replacesAll && box.value ? revised : edited)(table, name, box.value);
  };
  return {
    node: element("div", { className: "field" }, element("label", {}, label, box)),
    show: () => showText(box, String(state.tables[source].body)),
  };
}
