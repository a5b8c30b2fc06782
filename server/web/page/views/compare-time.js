// Groups over time: each difference so far, and each group's own rate.
import { element } from "../dom.js";
import { calendarOf } from "../periods.js";
import { differencePlot, ratePlot } from "../plots/time.js";
import { card, cardsOf, hint } from "../results/parts.js";
import { HANDFUL } from "../verdicts/groups.js";
import { lastChange, swingNote } from "../verdicts/time.js";
import { say, sentences } from "../words.js";

/**
 * @param {Comparison} comparison
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
function soFarCard(comparison, reply, asked) {
  const { periods = [], group, baseline, method } = comparison;
  const looks =
    method === "anytime"
      ? "The intervals hold at every look."
      : "Each interval holds for one look, planned beforehand. To stop when the gap looks clear, tick “I may stop early”.";
  const [figure, figures] = differencePlot(periods, calendarOf(periods, asked), reply.margin ?? 0);
  return card(`${group} against ${baseline ?? "the rest"}: the difference so far`, figure, hint(looks), figures);
}

/**
 * @param {Group} group
 * @param {Asked} asked
 * @param {number} top of every group's axis, so that they can be compared
 */
function groupOverTimeCard(group, asked, top) {
  const [periods, segments] = [group.periods ?? [], group.segments ?? []];
  const calendar = calendarOf(periods, asked);
  const finding =
    segments.length > 1
      ? say`It ${lastChange(segments, calendar)}.`
      : sentences("No change was found.", swingNote(periods, calendar));
  return card(`${group.name} over time`, element("p", {}, ...finding), ...ratePlot(periods, segments, calendar, top));
}

/**
 * @param {Comparison[]} comparisons
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
export function soFarCards(comparisons, reply, asked) {
  const timed = comparisons.filter(({ periods }) => periods?.length);
  return cardsOf(timed, (comparison) => soFarCard(comparison, reply, asked));
}

/**
 * Those that changed most often come first.
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
export function groupsOverTimeCards({ groups }, asked) {
  const timed = groups.filter(({ periods }) => periods?.length);
  timed.sort((a, b) => (b.segments?.length ?? 0) - (a.segments?.length ?? 0));
  const shown = timed.slice(0, HANDFUL).flatMap(({ periods }) => periods ?? []);
  const top = shown.reduce((most, { p_hat }) => Math.max(most, p_hat), 0);
  return cardsOf(timed, (group) => groupOverTimeCard(group, asked, top));
}
