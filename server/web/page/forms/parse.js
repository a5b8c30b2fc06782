// Numbers as people type them. Each reader takes the pointer of its field, and refuses in the page's own words.
import { Problem, Prompt } from "../api.js";

const NUMBER = /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i;

/** @param {string} text */
function numberIn(text) {
  const plain = text.trim().replace("−", "-");
  return NUMBER.test(plain) ? Number(plain) : NaN;
}

/**
 * Reads 10000, 10,000, 10 000 and 1e4. Not 10.000, which is ten in some countries and ten thousand in others.
 * @param {string} text
 */
function countIn(text) {
  if (/^[1-9]\d{0,2}\.\d{3}$/.test(text)) return NaN;
  return numberIn(/^[1-9]\d{0,2}([,\s_']\d{3})+$/.test(text) ? text.replace(/\D/g, "") : text);
}

/**
 * Reads 0.8, 0,8 and 80%. The exponent makes 7% the same double as 0.07, which a division would not.
 * @param {string} text
 */
function shareIn(text) {
  return numberIn(text.replace(",", ".").replace(/\s*%$/, "e-2"));
}

/**
 * @param {(text: string) => number} parse
 * @param {(value: number) => boolean} allowed
 * @param {string} detail what to type instead
 * @returns {(typed: string, pointer: string) => number | undefined} which gives nothing for a blank
 */
function reader(parse, allowed, detail) {
  return (typed, pointer) => {
    if (!typed.trim()) return undefined;
    const value = parse(typed.trim());
    if (!allowed(value)) throw new Problem({ title: "Check this number", detail, pointer });
    return value;
  };
}

export const readCount = reader(
  countIn,
  (count) => Number.isSafeInteger(count) && count >= 0,
  "Type a whole number, such as 250 or 10,000.",
);

export const readRate = reader(
  shareIn,
  (rate) => rate >= 0 && rate <= 1,
  "Type a percentage from 0 to 100, such as 12.5.",
);

/**
 * @param {string} rate as `readRate` takes it: 12% or 0.12
 * @returns {string} in percent, with no sign
 */
export function percentText(rate) {
  if (rate.endsWith("%")) return rate.slice(0, -1);
  const share = shareIn(rate);
  return Number.isNaN(share) ? rate : String(Number((share * 100).toPrecision(13)));
}

/** Percentage points, as a share. */
export const readPoints = reader(
  (text) => shareIn(text.replace(/\s*(%|points?)?$/, "%")),
  (share) => Math.abs(share) < 1,
  "Type a number of percentage points, such as 2.5.",
);

export const readAmount = reader(shareIn, (amount) => amount > 0 && amount < Infinity, "Type a number above 0.");

/**
 * @param {string} typed whole numbers, parted by commas or spaces
 * @param {string} pointer
 */
export function readCounts(typed, pointer) {
  return typed.split(/[\s,;]+/).flatMap((item) => readCount(item, pointer) ?? []);
}

/**
 * @param {(typed: string, pointer: string) => number | undefined} read
 * @param {string} typed
 * @param {string} pointer
 */
export function required(read, typed, pointer) {
  const value = read(typed, pointer);
  if (value !== undefined) return value;
  throw new Prompt({ title: "One more number", detail: "Fill in the marked box to see the answer.", pointer });
}

/**
 * @param {{successes: string, trials: string}} typed
 * @param {string} [at] the pointer of the object that holds them
 */
export function readSample(typed, at = "") {
  const successes = required(readCount, typed.successes, `${at}/successes`);
  const trials = required(readCount, typed.trials, `${at}/trials`);
  if (successes <= trials) return { successes, trials };
  const detail = "There cannot be more successes than trials, which count successes and failures together.";
  throw new Problem({ title: "Check this number", detail, pointer: `${at}/successes` });
}
