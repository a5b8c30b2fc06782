// Numbers as text, with as many digits as it takes to tell apart what differs.

const UNDEFINED = "–";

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
 */
export function formatCountOf(count, noun) {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/**
 * The significant digits of `value` that reach down to the second digit of `resolution`.
 * @param {number} value
 * @param {number} resolution
 */
export function digitsToResolve(value, resolution) {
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

/**
 * The estimate and its range, both with the digits that the interval's width calls for.
 * @param {number | null} estimate
 * @param {Bounds} bounds
 * @param {typeof formatResolved} [format]
 */
export function formatInterval(estimate, { lower, upper }, format = formatResolved) {
  const [value, from, to] = [estimate, lower, upper].map((x) => format(x, upper - lower));
  return { value, from, to, range: lower == null ? UNDEFINED : `${from} to ${to}` };
}

/**
 * A confidence level, or another share that was typed rather than computed.
 * @param {number} share
 */
export function formatLevel(share) {
  return `${Number((share * 100).toPrecision(13))}%`;
}

/** @param {number | null} share */
export function formatPercent(share) {
  if (share === null) return UNDEFINED;
  return `${formatResolved(share * 100, Math.min(10, 1000 * (1 - share)))}%`;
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

/** @param {number} bytes */
export function formatSize(bytes) {
  return bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}
