// What a regression shows: which columns bear on the outcome, in which direction, and by how much.
import {
  formatChange,
  formatCountOf,
  formatInterval,
  formatLevel,
  formatPoints,
  formatTick,
  formatWithRange,
  pEquals,
  widthOf,
} from "../format.js";
import { listOf, name, say, sentences, strong } from "../words.js";
import { sideOf } from "./common.js";

/** @import { Verdict } from "./common.js" */

const MOST_CLAUSES = 3;

/**
 * @param {Test | null | undefined} test
 * @param {LogisticReply} reply
 */
function rejects(test, { level }) {
  return test?.p_value != null && test.p_value < 1 - level;
}

/** @param {Feature} feature */
export function featureLabel(feature) {
  return feature.columns?.join(" × ") ?? feature.name;
}

/**
 * The clearest of a feature's effects whose intervals exclude 0. With no effects, its coefficients stand in, unless
 * an interaction has made them conditional.
 * @param {Feature} feature
 * @param {LogisticReply} reply
 */
function clearestTerm({ terms, test, columns }, reply) {
  const figures = reply.effects ?? (test && !columns ? reply.coefficients : []);
  const clear = figures.filter((figure) => terms.includes(figure.name) && sideOf(figure));
  return clear.sort((a, b) => (a.log_p_value ?? 0) - (b.log_p_value ?? 0)).at(0);
}

/**
 * A feature is judged by the test of all its terms together, which no choice of a reference level changes. One that
 * an interaction holds has no such test, and is judged by its effects.
 * @param {Feature} feature
 * @param {LogisticReply} reply
 */
export function findingOn(feature, reply) {
  const term = clearestTerm(feature, reply);
  const test = feature.test ?? term;
  return { feature, term, test, bears: feature.test ? rejects(feature.test, reply) : Boolean(term) };
}

/** @typedef {ReturnType<typeof findingOn>} Finding */

/**
 * The effect of a number is a slope. Its step is the largest power of ten that is within half the column's range, and
 * that moves the chance by half at most. A level, or a column of 0 and 1, has the step 1.
 * @param {Effect} effect
 * @param {Feature} feature
 */
export function stepped(effect, { minimum = 0, maximum = 0 }) {
  const isSlope = maximum > minimum && !("ratio" in effect);
  const largest = Math.min(maximum / 2 - minimum / 2, 0.5 / Math.abs(effect.estimate ?? 0));
  const step = isSlope ? 10 ** Math.floor(Math.log10(largest)) : 1;
  const [estimate, lower, upper] = [effect.estimate, effect.lower, effect.upper].map((x) => x && x * step);
  return { estimate, lower, upper, step: isSlope ? formatTick(step, step) : undefined };
}

/**
 * As in "rises with hours".
 * @param {Finding} finding
 */
function clauseOn({ feature, term }) {
  if (!term) return say`depends on ${name(featureLabel(feature))}`;
  const isUp = sideOf(term) === "above";
  if (feature.reference == null) return say`${strong(isUp ? "rises" : "falls")} with ${name(feature.name)}`;
  return say`is ${strong(isUp ? "higher" : "lower")} with ${name(term.name)} than with ${name(feature.reference)}`;
}

/**
 * @param {Finding[]} findings the clearest first
 * @param {LogisticReply} reply
 * @param {Asked} asked
 */
function headline(findings, reply, asked) {
  const outcome = name(reply.table?.outcome ?? "the outcome");
  const event = asked.success ? say`${listOf(asked.success.map(name))} in ${outcome}` : outcome;
  /** @param {Finding[]} some */
  const chance = (some) => say`chance of ${event} ${listOf(some.slice(0, MOST_CLAUSES).map(clauseOn))}.`;
  const found = findings.filter(({ bears }) => bears);
  const others = found.slice(MOST_CLAUSES).map(({ feature }) => name(featureLabel(feature)));
  if (found.length > 0)
    return sentences(say`The ${chance(found)}`, others.length > 0 && say`It depends on ${listOf(others)} too.`);

  const hinted = findings.filter(({ term }) => term);
  const though = hinted.length > 0 && say`By a single interval, the ${chance(hinted)}`;
  if (rejects(reply.test, reply))
    return sentences(say`${strong("Together")} the columns bear on ${outcome}, though no one is shown to.`, though);
  const none = !reply.effects && findings.some(({ test }) => !test) ? "No tested term" : "No column";
  return sentences(say`${strong(none)}${though && " as a whole"} is shown to bear on ${outcome}.`, though);
}

/**
 * The clearest effect of the clearest feature, in points.
 * @param {Finding[]} findings
 * @param {LogisticReply} reply
 */
function support(findings, reply) {
  const clearest = findings.find(({ bears }) => bears);
  if (!clearest?.test) return reply.test ? [`The test of all the columns together gives ${pEquals(reply.test)}.`] : [];
  const { feature, term, test } = clearest;
  const effect = reply.effects?.find((each) => each === term);
  if (!effect) {
    const unsettled = reply.effects && !feature.columns && "No one of its effects is settled in size or direction.";
    const lead = say`The clearest is ${name(featureLabel(feature))} (${pEquals(test)}), with the other columns held fixed.`;
    return sentences(lead, unsettled);
  }
  const change = stepped(effect, feature);
  const cause = change.step
    ? say`${change.step} more in ${name(feature.name)}`
    : say`${name(effect.name)}, ${feature.reference == null ? "at 1 against 0" : say`against ${name(feature.reference)}`},`;
  const size = `${formatPoints(change.estimate ?? 0, widthOf(change))} ${sideOf(effect) === "above" ? "higher" : "lower"}`;
  const range = `${formatLevel(reply.level)} interval ${formatInterval(change.estimate, change, formatChange).range}`;
  return sentences(
    say`With the other columns held fixed, ${cause} goes with a chance ${strong(size)} on average (${range}).`,
    effect.ratio && `The risk ratio is ${formatWithRange(effect.ratio)}.`,
  );
}

/**
 * @param {LogisticReply} reply
 * @param {Asked} asked
 * @returns {Verdict}
 */
export function regressionVerdict(reply, asked) {
  const findings = reply.features.map((feature) => findingOn(feature, reply));
  findings.sort((a, b) => (a.test?.log_p_value ?? 0) - (b.test?.log_p_value ?? 0));
  const byChance = Math.round(findings.length * (1 - reply.level));
  const basis = sentences(
    byChance > 0 &&
      findings.some(({ bears }) => bears) &&
      `Each column is tested alone, so of ${findings.length} with no effect about ${byChance} would pass by chance.`,
    reply.penalty === "firth" &&
      "The fit is penalised, by Firth's method, which draws the estimates towards no effect.",
    reply.clusters &&
      `The intervals allow for ${formatCountOf(reply.clusters.count, asked.weight ? "weighted unit" : "unit")}.`,
  );
  return { headline: headline(findings, reply, asked), support: support(findings, reply), basis };
}
