// Shows a problem beside the field that its `pointer` names.
import { element, findAll } from "../dom.js";

/**
 * A control stands for `data-pointer`, or else for the field of its name. The match is the control at the pointer
 * or above it (/samples for /samples/2), or failing that the first below it (/pairs/both for /pairs).
 * @param {HTMLFormElement} form
 * @param {string} pointer
 */
function controlAt(form, pointer) {
  const controls = findAll(form, ":is([name], [data-pointer]):enabled", HTMLElement).map((control) => ({
    control,
    path: `${control.dataset.pointer ?? `/${control.getAttribute("name")}`}/`,
  }));
  const above = controls.filter(({ path }) => `${pointer}/`.startsWith(path));
  above.sort((a, b) => b.path.length - a.path.length);
  return (above[0] ?? controls.find(({ path }) => path.startsWith(`${pointer}/`)))?.control;
}

/**
 * @param {HTMLFormElement} form
 * @param {import("../api.js").Problem} problem
 * @returns {boolean} whether the form has such a field
 */
export function showFieldError(form, problem) {
  const pointer = problem.pointer || (problem.code === "malformed_body" && "/data");
  const control = pointer && controlAt(form, pointer);
  if (!control) return false;
  const id = `${form.parentElement?.id}-error`;
  control.closest(".field")?.append(element("p", { id, className: "error", role: "alert" }, problem.message));
  control.closest("details")?.setAttribute("open", "");
  control.ariaInvalid = "true";
  control.setAttribute("aria-describedby", id);
  return true;
}

/** @param {HTMLFormElement} form */
export function clearFieldError(form) {
  form.querySelector(".error")?.remove();
  for (const control of form.querySelectorAll("[aria-invalid]")) {
    control.ariaInvalid = null;
    control.removeAttribute("aria-describedby");
  }
}
