// Opens and marks the control that settles a refusal.
import { element, findAll, isShown } from "../dom.js";

/** @import { Advice } from "../results/advice.js" */

/**
 * A control stands for `data-pointer`, or else for the field of its name. The match is the control at the pointer
 * or above it (/data for /data/2), or failing that the first below it (/pairs/both for /pairs).
 * @param {HTMLFormElement} form
 * @param {string} pointer
 */
function controlAt(form, pointer) {
  const controls = findAll(form, "[name], [data-pointer]", HTMLElement)
    .filter(isShown)
    .map((control) => ({ control, path: `${control.dataset.pointer ?? `/${control.getAttribute("name")}`}/` }));
  const above = controls.filter(({ path }) => `${pointer}/`.startsWith(path));
  above.sort((a, b) => b.path.length - a.path.length);
  return (above[0] ?? controls.find(({ path }) => path.startsWith(`${pointer}/`)))?.control;
}

/**
 * A fault is red, and has its message beside it. A next step is only pointed out.
 * @param {HTMLFormElement} form
 * @param {Advice} advice
 */
export function markField(form, { pointer, message, isFault }) {
  const control = pointer && controlAt(form, pointer);
  if (!control) return;
  const field = control.closest(".pair") ?? control.closest(".field");
  control.closest("details")?.setAttribute("open", "");
  if (isFault) {
    const id = `${form.parentElement?.id}-error`;
    field?.append(element("p", { id, className: "error" }, message));
    control.ariaInvalid = "true";
    control.setAttribute("aria-describedby", id);
  } else {
    control.classList.add("next");
  }
  // A long form scrolls by itself beside the results. The page is left where it is.
  if (field && form.scrollHeight > form.clientHeight) {
    const below = field.getBoundingClientRect().bottom - form.getBoundingClientRect().bottom;
    if (below > 0 && !form.contains(document.activeElement)) form.scrollBy(0, below + form.clientHeight / 4);
  }
}

/** @param {HTMLFormElement} form */
export function clearMark(form) {
  form.querySelector(".error")?.remove();
  for (const marked of form.querySelectorAll(".next, [aria-invalid]")) {
    marked.classList.remove("next");
    marked.ariaInvalid = null;
    marked.removeAttribute("aria-describedby");
  }
}
