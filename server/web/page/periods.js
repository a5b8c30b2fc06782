// The periods of a reply, as text and as places on an axis.

/** @typedef {string | number} Start "2026-03-14", "2026-03-14T09:00", or a batch's number */

/** @type {Record<string, {parts: Intl.DateTimeFormatOptions, preposition: string}>} */
const LENGTHS = {
  minute: { parts: { day: "numeric", month: "long" }, preposition: "on" },
  hour: { parts: { day: "numeric", month: "long" }, preposition: "on" },
  day: { parts: { day: "numeric", month: "long" }, preposition: "on" },
  week: { parts: { day: "numeric", month: "long" }, preposition: "in the week of" },
  month: { parts: { month: "long", year: "numeric" }, preposition: "in" },
  year: { parts: { year: "numeric" }, preposition: "in" },
};

export const PERIOD_LENGTHS = Object.keys(LENGTHS);

/**
 * A date is taken as UTC, so that the browser's own zone cannot move it.
 * @param {Start} start
 */
export function placeOf(start) {
  return typeof start === "number" ? start : Date.parse(start.includes("T") ? `${start}Z` : start);
}

/**
 * How to name some periods. The year is left out where they all share it.
 * @param {{start: Start}[]} periods in order, at least one
 * @param {Asked} asked
 */
export function calendarOf(periods, { time = "period", period = "day" }) {
  const [first, last] = [periods[0].start, periods[periods.length - 1].start];
  const isNumbered = typeof first === "number";
  const { parts, preposition } = LENGTHS[period];
  /** @type {Intl.DateTimeFormatOptions} */
  const years = String(first).slice(0, 4) === String(last).slice(0, 4) ? {} : { year: "numeric" };
  const long = new Intl.DateTimeFormat("en-GB", { ...parts, ...years, timeZone: "UTC" });
  const short = new Intl.DateTimeFormat("en-GB", {
    ...parts,
    ...years,
    month: parts.month && "short",
    timeZone: "UTC",
  });
  /** @type {(format: Intl.DateTimeFormat, start: Start) => string} */
  const dateText = (format, start) => format.format(placeOf(start)) + String(start).slice(10).replace("T", " at ");
  /** @param {Start} start */
  const label = (start) => (isNumbered ? `${time} ${start}` : dateText(long, start));
  return {
    unit: isNumbered ? "period" : period,
    label,
    tick: (/** @type {Start} */ start) => (isNumbered ? String(start) : dateText(short, start).replace(" at", "")),
    /** As in "on 21 January". */
    when: (/** @type {Start} */ start) => `${isNumbered ? "at" : preposition} ${label(start)}`,
  };
}

/** @typedef {ReturnType<typeof calendarOf>} Calendar */
