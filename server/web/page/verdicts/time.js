// What a rate's segments show.
import { formatPercent } from "../format.js";
import { say, strong } from "../words.js";

/**
 * Explains periods whose own intervals lie apart, though no change was found.
 * @param {Period[]} periods
 * @param {import("../periods.js").Calendar} calendar
 */
export function swingNote(periods, { unit }) {
  const highestLower = periods.reduce((most, { lower }) => Math.max(most, lower), 0);
  const areApart = periods.some(({ upper }) => upper < highestLower);
  return areApart && `Some ${unit}s differ, but that may be the usual swing from ${unit} to ${unit}, and not last.`;
}

/**
 * As in "rose from 1.0% to 3.1% on 21 January".
 * @param {Segment[]} segments two or more
 * @param {import("../periods.js").Calendar} calendar
 */
export function lastChange(segments, calendar) {
  const [before, after] = segments.slice(-2);
  const [from, to] = [before, after].map(({ p_hat }) => formatPercent(p_hat, Math.abs(after.p_hat - before.p_hat)));
  const verb = after.p_hat > before.p_hat ? "rose" : "fell";
  return say`${strong(`${verb} from ${from} to ${to}`)} ${calendar.when(after.start)}`;
}
