// The controls of a form. Each writes what a person does to its place in the state, and shows what is there.
import { button, element } from "../dom.js";
import { percentText } from "./parse.js";

/** @import { Binding } from "../state/state.js" */

/**
 * @typedef {object} Control
 * @property {HTMLElement} node
 * @property {() => void} show brings it up to date with the state
 */

/** @typedef {[value: string, label: string][]} Choices */

/**
 * Tells the view that a button has changed the state, as a box or a menu does by itself.
 * @param {HTMLElement} inForm
 */
export function announce(inForm) {
  inForm.dispatchEvent(new Event("input", { bubbles: true }));
}

/**
 * @param {string[]} names
 * @returns {Choices}
 */
export function asChoices(names) {
  return names.map((name) => [name, name]);
}

/**
 * Builds anew only when the input differs from the last, so that an open menu stays open and the focus stays put.
 * @template Input
 * @param {(input: Input) => void} build
 * @returns {(input: Input) => void}
 */
export function whenChanged(build) {
  let last = "";
  return (input) => {
    if (JSON.stringify(input) === last) return;
    last = JSON.stringify(input);
    build(input);
  };
}

/**
 * @param {HTMLInputElement | HTMLTextAreaElement} input
 * @param {string} value set only if it differs, which would move the caret
 */
export function showText(input, value) {
  if (input.value !== value) input.value = value;
}

/**
 * @param {HTMLElement} label
 * @param {string} [help]
 */
function field(label, help) {
  return element("div", { className: "field" }, label, help && element("p", { className: "hint" }, help));
}

/**
 * @param {string} label
 * @param {Binding<string>} binding
 * @param {{inputMode?: string, placeholder?: string, help?: string, unit?: string}} [options]
 * @returns {Control}
 */
export function textBox(label, binding, { help, unit, ...properties } = {}) {
  const input = element("input", { name: binding.field, oninput: () => binding.set(input.value), ...properties });
  const box = unit ? element("span", { className: "with-unit" }, input, element("span", {}, unit)) : input;
  const node = field(element("label", {}, label, box), help);
  return {
    node,
    show() {
      showText(input, binding.get());
      node.classList.toggle("set", binding.get() !== "");
    },
  };
}

/**
 * A rate, which is always typed in percent. The state has it with its sign, since a link may also give a fraction.
 * @param {string} label
 * @param {Binding<string>} binding
 * @param {string} [placeholder]
 */
export function percentBox(label, binding, placeholder = "") {
  /** @type {Binding<string>} */
  const inPercent = {
    field: binding.field,
    get: () => percentText(binding.get()),
    set: (text) => binding.set(text.trim() && `${text.replaceAll("%", "")}%`),
  };
  return textBox(label, inPercent, { inputMode: "decimal", placeholder, unit: "%" });
}

/**
 * Adds a typed text to a list once it is finished, so that none is taken for the start of another.
 * @param {string} label
 * @param {Binding<string[]>} binding
 * @returns {Control}
 */
export function addBox(label, binding) {
  const input = element("input", { oninput: (event) => event.stopPropagation() });
  function add() {
    const text = input.value.trim();
    input.value = "";
    if (!text || binding.get().includes(text)) return;
    binding.set([...binding.get(), text]);
    announce(node);
  }
  input.onkeydown = (event) => void (event.key === "Enter" && add());
  const node = element("div", { className: "add-box" }, element("label", {}, label, input), button("Add", add));
  return { node, show() {} };
}

/**
 * A value that is not among the choices is offered too, so that the menu never hides what is in force.
 * @param {string} label
 * @param {Binding<string>} binding
 * @param {Choices | (() => Choices)} choices the default first
 * @param {string} [help]
 * @returns {Control}
 */
export function menu(label, binding, choices, help) {
  const select = element("select", { name: binding.field, oninput: () => binding.set(select.value) });
  const node = field(element("label", {}, label, select), help);
  const offer = whenChanged((/** @type {Choices} */ offered) =>
    select.replaceChildren(...offered.map(([value, text]) => new Option(text, value))),
  );
  return {
    node,
    show() {
      const [offered, chosen] = [Array.isArray(choices) ? choices : choices(), binding.get()];
      offer(offered.some(([value]) => value === chosen) ? offered : [...offered, [chosen, chosen]]);
      if (select.value !== chosen) select.value = chosen;
      node.classList.toggle("set", select.selectedIndex > 0);
    },
  };
}

/**
 * @param {string} label
 * @param {Binding<string>} binding
 * @param {{on: string, off?: string, isDefault?: boolean, help?: string}} values
 * @returns {Control}
 */
export function checkBox(label, binding, { on, off = "", isDefault = false, help }) {
  const oninput = () => binding.set(box.checked ? on : off);
  const box = element("input", { type: "checkbox", name: binding.field, oninput });
  const node = field(element("label", { className: "check" }, box, label), help);
  return {
    node,
    show() {
      box.checked = binding.get() === on;
      node.classList.toggle("set", box.checked !== isDefault);
    },
  };
}

/**
 * Any number of some names from a table. With none to offer, it is hidden.
 * @param {string} label
 * @param {Binding<string[]>} binding
 * @param {() => string[]} names
 * @param {string} [help]
 * @returns {Control}
 */
export function chips(label, binding, names, help) {
  const list = element("div", { className: "chips" });
  const legend = element("legend", {}, label);
  const node = element(
    "fieldset",
    { className: "field" },
    legend,
    list,
    help && element("p", { className: "hint" }, help),
  );
  /** @type {HTMLInputElement[]} */
  let boxes = [];
  const oninput = () => binding.set(boxes.filter((box) => box.checked).map((box) => box.value));
  const offer = whenChanged((/** @type {string[]} */ offered) => {
    boxes = offered.map((value) => element("input", { type: "checkbox", name: binding.field, value, oninput }));
    list.replaceChildren(...boxes.map((box) => element("label", {}, box, element("bdi", {}, box.value || "(blank)"))));
  });
  return {
    node,
    show() {
      const chosen = binding.get();
      offer([...new Set([...names(), ...chosen])]);
      for (const box of boxes) box.checked = chosen.includes(box.value);
      node.hidden = boxes.length === 0;
      node.classList.toggle("set", chosen.length > 0);
    },
  };
}

/**
 * A few choices side by side.
 * @param {string} label for those who cannot see them
 * @param {Binding<string>} binding
 * @param {Choices} choices
 * @returns {Control}
 */
export function segments(label, binding, choices) {
  const radios = choices.map(([value]) =>
    element("input", { type: "radio", name: binding.field, value, oninput: () => binding.set(value) }),
  );
  const labels = radios.map((radio, index) => element("label", {}, radio, choices[index][1]));
  return {
    node: element("fieldset", { className: "segments" }, element("legend", { className: "unseen" }, label), ...labels),
    show: () => radios.forEach((radio) => (radio.checked = radio.value === binding.get())),
  };
}
