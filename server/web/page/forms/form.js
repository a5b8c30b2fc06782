// A form's controls, their values, and the link that holds them.
import { find, findAll } from "../dom.js";
import { METHODS } from "../methods.js";

const MAX_LINK_LENGTH = 4000;

/**
 * Puts in the controls that the forms share: each slot becomes the template of its name.
 * @param {HTMLFormElement} form
 */
export function buildForm(form) {
  for (const slot of findAll(form, "slot", HTMLSlotElement)) {
    slot.replaceWith(find(document, `#${slot.name}`, HTMLTemplateElement).content.cloneNode(true));
  }
  for (const select of findAll(form, "[name=method]", HTMLSelectElement)) {
    select.append(...Object.entries(METHODS).map(([method, label]) => new Option(label, method)));
  }
}

/**
 * Shows the controls of the chosen source of data. The others are disabled, so they give no values.
 * @param {HTMLFormElement} form
 */
export function showSource(form) {
  const { source } = valuesOf(form);
  for (const part of findAll(form, "[data-source]", HTMLFieldSetElement)) {
    part.hidden = part.disabled = !part.dataset.source?.split(" ").includes(source);
  }
}

/**
 * Tells the form that a script has changed its values.
 * @param {HTMLFormElement} form
 */
export function changed(form) {
  form.dispatchEvent(new Event("input"));
}

/**
 * @param {HTMLFormElement} form
 * @returns {[string, string][]}
 */
function entriesOf(form) {
  return [...new FormData(form)].map(([name, value]) => [name, String(value)]);
}

/** @param {HTMLFormElement} form */
export function valuesOf(form) {
  return Object.fromEntries(entriesOf(form));
}

/**
 * Replaces a list's choices after the first, and keeps the chosen one if it is still there.
 * @param {HTMLSelectElement} select
 * @param {string[]} names
 */
export function offer(select, names) {
  const chosen = select.value;
  select.replaceChildren(select.options[0], ...names.map((name) => new Option(name, name)));
  select.value = names.includes(chosen) ? chosen : "";
}

/**
 * @param {HTMLFormElement} form
 * @param {Record<string, string>} [overrides]
 * @returns {{link: string, complete: boolean}} a query string, and whether the data are in it
 */
export function linkOf(form, overrides = {}) {
  const link = new URLSearchParams(entriesOf(form));
  for (const [name, value] of Object.entries(overrides)) link.set(name, value);
  const tooLong = findAll(form, "textarea:enabled", HTMLTextAreaElement).filter(
    ({ value }) => value.length > MAX_LINK_LENGTH,
  );
  // Empty, not absent: absent would open on the worked example, as though that were the data.
  for (const { name } of tooLong) link.set(name, "");
  for (const name of ["p0", "success", "trials_column", "header", "baseline"]) if (!link.get(name)) link.delete(name);
  return { link: String(link), complete: tooLong.length === 0 && link.get("source") !== "file" };
}

/**
 * Gives each control the link's value, or else its default. Those under [data-prepared] are the view's own to fill.
 * @param {HTMLFormElement} form
 * @param {URLSearchParams} link
 */
export function fillForm(form, link) {
  form.reset();
  for (const control of form.querySelectorAll("[name]")) {
    const value = link.get(control.getAttribute("name") ?? "");
    if (value === null || control.closest("[data-prepared]")) continue;
    control.closest("details")?.setAttribute("open", "");
    if (control instanceof HTMLSelectElement) {
      if (![...control.options].some((option) => option.value === value)) control.add(new Option(value, value));
      control.value = value;
    } else if (control instanceof HTMLInputElement && control.type === "radio") {
      if (control.value === value) control.checked = true;
    } else if (control instanceof HTMLInputElement || control instanceof HTMLTextAreaElement) {
      control.value = value;
    }
  }
}
