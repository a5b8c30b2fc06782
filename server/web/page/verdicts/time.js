// What a rate's segments show.
import { formatPercent } from "../format.js";
import { say, strong } from "../words.js";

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
