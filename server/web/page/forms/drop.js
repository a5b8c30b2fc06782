// Lets files be dropped anywhere on the page.

/** @param {() => ((files: File[]) => void) | null} taker that of the view on show, if it takes files */
export function acceptDrops(taker) {
  /** @param {DragEvent} event */
  const holdsFile = (event) => event.dataTransfer?.types.includes("Files");
  /** @param {boolean} on */
  const highlight = (on) => document.body.classList.toggle("dragging", on);

  addEventListener("dragover", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    highlight(Boolean(taker()));
  });
  addEventListener("dragleave", () => highlight(false));
  addEventListener("drop", (event) => {
    if (!holdsFile(event)) return;
    event.preventDefault();
    highlight(false);
    const files = [...(event.dataTransfer?.files ?? [])];
    if (files.length > 0) taker()?.(files);
  });
}
