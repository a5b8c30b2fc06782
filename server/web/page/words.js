// Sentences as plain data, so that they can be made and tested with no document. dom.js turns them into nodes.
import { formatCount } from "./format.js";

/** @typedef {string | {tag: "bdi" | "strong", text: string}} Phrase */
/** @typedef {Phrase[]} Words */
/** @typedef {Phrase | Words | false | null | undefined} Insert */

/**
 * A name from the user's data, kept from reordering the text around it.
 * @param {string} text
 * @returns {Phrase}
 */
export function name(text) {
  return { tag: "bdi", text };
}

/**
 * @param {string} text
 * @returns {Phrase}
 */
export function strong(text) {
  return { tag: "strong", text };
}

/**
 * A sentence with phrases in it: say`${name(group)} is ahead`.
 * @param {TemplateStringsArray} texts
 * @param {...Insert} inserts
 * @returns {Words}
 */
export function say(texts, ...inserts) {
  return texts.flatMap((text, index) => [text, inserts[index] || []].flat());
}

/**
 * One after another, without those that are absent.
 * @param {...Insert} all
 * @returns {Words}
 */
export function sentences(...all) {
  const kept = all.map((sentence) => [sentence || []].flat()).filter((words) => words.length > 0);
  return kept.flatMap((words, index) => (index > 0 ? [" ", ...words] : words));
}

/**
 * As in "a, b and 3 more".
 * @param {(Phrase | Words)[]} items
 * @param {number} [most]
 * @returns {Words}
 */
export function listOf(items, most = 5) {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${formatCount(items.length - most + 1)} more`] : items;
  return shown.flatMap((item, index) => say`${index > 0 && (index < shown.length - 1 ? ", " : " and ")}${item}`);
}

/**
 * As in "a and b are".
 * @param {string[]} names
 */
export function namesAre(names) {
  return say`${listOf(names.map(name))} ${names.length > 1 ? "are" : "is"}`;
}
