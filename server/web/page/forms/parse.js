// What people type, as JSON values. What is not understood here goes on as text, for the server to refuse by name.

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** @param {string} text */
function numberOrText(text) {
  if (text === "") return undefined;
  return NUMBER.test(text) && Number.isFinite(Number(text)) ? Number(text) : text;
}

/**
 * Reads 10000, 10,000, 10 000 and 1e4. Not 10.000, which is ten in some countries and ten thousand in others.
 * @param {string} typed
 */
export function parseCount(typed) {
  const text = typed.trim();
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text)) return text;
  return numberOrText(/^[1-9]\d{0,2}([,\s_']\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text);
}

/**
 * Reads 0.8, 0,8 and 80%.
 * @param {string} typed
 */
export function parseProbability(typed) {
  const text = typed.trim().replace(",", ".");
  const value = numberOrText(text.replace(/\s*%$/, "e-2"));
  return typeof value === "string" ? typed : value;
}

const WORD = /[^\s,;"']+/g;

/**
 * Whether the text is a few columns side by side, rather than one list that runs over several lines.
 * @param {string} typed
 */
export function hasColumns(typed) {
  const [width, ...rest] = typed.split("\n").flatMap((line) => line.match(WORD)?.length ?? []);
  return width >= 2 && width <= 4 && rest.length >= width && rest.every((other) => other === width);
}

/**
 * Reads outcomes parted by spaces, commas, semicolons or lines; a JSON, Python or R list; and runs such as 11010 01101.
 * @param {string} typed
 */
export function parseSamples(typed) {
  const text = typed.trim().replace(/^(?:\[|c?\()(.*)[\])]$/s, "$1");
  if (/^[01]{2}[01\s]*$/.test(text)) return Array.from(text.replace(/\s/g, ""), Number);
  return (text.match(WORD) ?? []).map((word) => (/^(null|none|nan)$/i.test(word) ? null : numberOrText(word)));
}
