// Lets a file be dropped anywhere on the page.
import { find } from "../dom.js";

/** @param {() => HTMLInputElement | undefined} fileInput that of the view on show, if it takes a file */
export function acceptDrops(fileInput) {
  /** @param {DragEvent} event */
  const holdsFile = (event) => event.dataTransfer?.types.includes("Files");
  /** @param {boolean} on */
  const highlight = (on) => document.body.classList.toggle("dragging", on);

  addEventListener("dragover", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    highlight(Boolean(fileInput()));
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    highlight(false);
    const input = fileInput();
    if (!input?.form || !event.dataTransfer) return;
    input.files = event.dataTransfer.files;
    find(input.form, "[name=source][value=file]", HTMLInputElement).checked = true;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  });
}
