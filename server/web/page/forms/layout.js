// Controls that arrange other controls.
import { element, isShown } from "../dom.js";
import { whenChanged } from "./controls.js";

/** @import { Control } from "./controls.js" */

/**
 * @param {string} className
 * @param {Control[]} controls
 * @returns {Control}
 */
function arranged(className, controls) {
  return {
    node: element("div", { className }, ...controls.map(({ node }) => node)),
    show: () => controls.forEach((control) => control.show()),
  };
}

/** @param {...Control} controls */
export function stack(...controls) {
  return arranged("stack", controls);
}

/** @param {...Control} controls two to a row */
export function pair(...controls) {
  return arranged("pair", controls);
}

/**
 * Controls that are there only while they apply.
 * @param {() => unknown} applies
 * @param {...Control} controls
 * @returns {Control}
 */
export function when(applies, ...controls) {
  const { node, show } = stack(...controls);
  return {
    node,
    show() {
      node.hidden = !applies();
      if (!node.hidden) show();
    },
  };
}

/**
 * A control for each of some names that change.
 * @param {() => string[]} names
 * @param {(name: string) => Control} controlOf
 * @param {(...controls: Control[]) => Control} [arrange]
 * @returns {Control}
 */
export function each(names, controlOf, arrange = stack) {
  const node = element("div");
  let inner = arrange();
  const build = whenChanged((/** @type {string[]} */ current) => {
    inner = arrange(...current.map(controlOf));
    node.replaceChildren(inner.node);
    node.hidden = current.length === 0;
  });
  return {
    node,
    show() {
      build(names());
      inner.show();
    },
  };
}

/**
 * Controls that most people never need. The title counts those in force, so that none acts unseen.
 * @param {string} title
 * @param {...Control} controls
 * @returns {Control}
 */
export function fold(title, ...controls) {
  const inner = stack(...controls);
  const badge = element("span", { className: "badge" });
  const node = element("details", {}, element("summary", {}, title, " ", badge), inner.node);
  return {
    node,
    show() {
      inner.show();
      const inForce = [...node.querySelectorAll(".set")].filter(isShown).length;
      badge.textContent = inForce > 0 ? `${inForce} set` : "";
    },
  };
}

/**
 * @param {HTMLElement} node
 * @returns {Control}
 */
export function fixed(node) {
  return { node, show() {} };
}

export function rule() {
  return fixed(element("hr"));
}

/** @param {string} text */
export function note(text) {
  return fixed(element("p", { className: "hint" }, text));
}
