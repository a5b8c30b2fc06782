// Numbers as text, with as many digits as it takes to tell apart what differs.

const UNDEFINED = "–";
const MAX_DECIMALS = 14;

/**
 * @param {number | null | undefined} value
 * @param {number} [digits] significant ones
 */
export function formatNumber(value, digits = 3) {
  if (value == null) return UNDEFINED;
  const size = Math.abs(value);
  const precision = Math.min(digits, 16);
  let text;
  if (size === Infinity) text = "∞";
  else if (size >= 1e15 || (size > 0 && size < 1e-4)) text = size.toExponential(precision - 1).replace("e+", "e");
  else if (size === 0 || size === 1) text = String(size);
  else if (size >= 10 ** (precision - 1)) text = formatCount(Math.round(size));
  else text = size.toPrecision(precision);
  return value < 0 ? `−${text}` : text;
}

/** @param {number} count */
export function formatCount(count) {
  return count.toLocaleString("en-US");
}

/**
 * @param {number} count
 * @param {string} noun
 * @param {string} [plural]
 */
export function formatCountOf(count, noun, plural = `${noun}s`) {
  return `${formatCount(count)} ${count === 1 ? noun : plural}`;
}

/**
 * The significant digits of `value` that reach down to the second digit of `resolution`.
 * @param {number} value
 * @param {number} resolution
 */
function digitsToResolve(value, resolution) {
  return Math.floor(Math.log10(Math.abs(value))) - Math.floor(Math.log10(resolution)) + 2;
}

/**
 * Three significant digits, or more where `resolution` needs them.
 * @param {number | null | undefined} value
 * @param {number} resolution
 */
export function formatResolved(value, resolution) {
  if (!value || !(resolution > 0) || !Number.isFinite(value)) return formatNumber(value);
  return formatNumber(value, Math.max(3, digitsToResolve(value, resolution)));
}

/**
 * Never rounds up to 1, which would claim certainty.
 * @param {number | null | undefined} value
 * @param {number} [resolution]
 */
export function formatProbability(value, resolution = 1) {
  return formatResolved(value, Math.min(resolution || 1, 1 - (value ?? 0)));
}

/** @param {Bounds} bounds */
export function widthOf({ lower, upper }) {
  return lower === null || upper === null ? 0 : upper - lower;
}

/**
 * The estimate and its range, both with the digits that the interval's width calls for.
 * @param {number | null} estimate
 * @param {Bounds} bounds
 * @param {typeof formatResolved} [format]
 */
export function formatInterval(estimate, { lower, upper }, format = formatResolved) {
  const [value, from, to] = [estimate, lower, upper].map((x) => format(x, widthOf({ lower, upper })));
  return { value, from, to, range: lower == null ? UNDEFINED : `${from} to ${to}` };
}

/**
 * A rate and its credible interval. A lower bound that is nothing beside the upper, such as 4e-11%, is rounded down.
 * @param {number | null} estimate
 * @param {Bounds} bounds
 */
export function formatCredible(estimate, { lower, upper }) {
  const isNegligible = lower !== null && upper !== null && lower < upper / 1000;
  return formatInterval(estimate, { lower: isNegligible ? 0 : lower, upper }, formatPercent);
}

/**
 * A confidence level, or another share that was typed rather than computed.
 * @param {number} share
 */
export function formatLevel(share) {
  return `${Number((share * 100).toPrecision(13))}%`;
}

/**
 * Hundredths, to one decimal or as many more as show two digits of the value and of `resolution`.
 * @param {number} share
 * @param {number} resolution
 */
function formatHundredths(share, resolution) {
  const value = share * 100;
  if (value === 0) return "0";
  const finest = Math.min(Math.abs(value), resolution * 100 || Infinity);
  const decimals = Math.max(1, 1 - Math.floor(Math.log10(finest)));
  if (Math.abs(value) < 1e-5) return formatResolved(value, resolution * 100);
  return value.toFixed(Math.min(decimals, MAX_DECIMALS)).replace("-", "−");
}

/**
 * Never rounds up to 100%, which would claim certainty.
 * @param {number | null | undefined} share
 * @param {number} [resolution]
 */
export function formatPercent(share, resolution = 1) {
  if (share == null) return UNDEFINED;
  if (share === 1) return "100%";
  return `${formatHundredths(share, Math.min(resolution || 1, 10 * (1 - share)))}%`;
}

/**
 * A difference of shares in percentage points, with its sign.
 * @param {number | null | undefined} difference
 * @param {number} [resolution]
 */
export function formatChange(difference, resolution = 1) {
  if (difference == null) return UNDEFINED;
  return `${difference > 0 ? "+" : ""}${formatHundredths(difference, resolution)}`;
}

/**
 * The size of a difference of shares, as in "6.5 points".
 * @param {number} difference
 * @param {number} [resolution]
 */
export function formatPoints(difference, resolution = 1) {
  return `${formatHundredths(Math.abs(difference), resolution)}\u00a0points`;
}

/**
 * The size of a margin, which was typed rather than computed, as in "2 points".
 * @param {number} margin
 */
export function formatMargin(margin) {
  const points = Number(Math.abs(100 * margin).toPrecision(13));
  return `${points} ${points === 1 ? "point" : "points"}`;
}

/**
 * An estimate and its interval, as in "12.0% (9.0% to 15.6%)".
 * @param {Estimate | null | undefined} figure
 * @param {typeof formatResolved} [format]
 */
export function formatWithRange(figure, format) {
  if (!figure) return UNDEFINED;
  const { value, range } = formatInterval(figure.estimate, figure, format);
  return `${value} (${range})`;
}

/**
 * Below the smallest double, the digits come from the logarithm.
 * @param {Test} test
 */
export function formatPValue({ p_value, log_p_value }) {
  if (p_value === null || log_p_value === null || p_value >= 1e-300) return formatNumber(p_value);
  if (log_p_value === -Infinity) return "0";
  const log10 = log_p_value / Math.LN10;
  const exponent = Math.floor(log10);
  if (exponent < -1e9) return `about 1e${exponent}`;
  const [digits, carry] = (10 ** (log10 - exponent)).toExponential(2).split("e");
  return `${digits}e${exponent + Number(carry)}`;
}

/** @param {Test} test */
export function pEquals(test) {
  return `p\u00a0=\u00a0${formatPValue(test)}`;
}

/**
 * @param {number} value
 * @param {number} step between the ticks of its axis
 */
export function formatTick(value, step) {
  if (Math.abs(value) <= step / 1000) return "0";
  const rounded = Number(value.toPrecision(Math.min(16, Math.max(1, digitsToResolve(value, step)))));
  const text =
    Math.abs(value) < 1e-5 || Math.abs(value) >= 1e8
      ? rounded.toExponential().replace("e+", "e")
      : rounded.toLocaleString("en-US", { maximumFractionDigits: 20 });
  return text.replace(/^-/, "−");
}

/** @param {number} bytes */
export function formatSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {string} text a name or a label from the user's data */
export function quoted(text) {
  // The isolates keep a right-to-left text from reordering the words around it.
  return /[\u0590-\u08ff\u202a-\u202e]/.test(text) ? `“\u2068${text}\u2069”` : `“${text}”`;
}

/**
 * As in "a, b and 3 more".
 * @param {string[]} items
 * @param {number} [most]
 */
export function formatList(items, most = 4) {
  const shown =
    items.length > most ? [...items.slice(0, most - 1), `${formatCount(items.length - most + 1)} more`] : items;
  return new Intl.ListFormat("en-GB").format(shown);
}
