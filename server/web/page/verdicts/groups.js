// What groups show, together.
import { formatCount, formatCountOf, formatCredible, formatPercent, pEquals } from "../format.js";
import { listOf, name, namesAre, say, sentences, strong } from "../words.js";
import { boundsText, claimOf, reducedShare, sideOf, stoppingAdvice, usesEffectiveTrials } from "./common.js";
import {
  baselineName,
  comparisonSentence,
  evidenceFor,
  isAgainstRest,
  isEveryPair,
  observedGap,
  settledSide,
} from "./comparison.js";

/** @import { Side, Verdict } from "./common.js" */

/** More groups than this are many: each is set against the rest, and they get a funnel plot and a table. */
export const HANDFUL = 6;
const MOST_SENTENCES = 3;

/**
 * @param {GroupsReply} reply
 * @returns {number} the share of successes in all groups together
 */
export function overallRate({ groups }) {
  const total = (/** @type {"successes" | "trials"} */ count) => groups.reduce((sum, group) => sum + group[count], 0);
  return total("successes") / total("trials");
}

/**
 * Whether the question is only if there is a gap. With a margin or one side, an open gap may be far more than chance.
 * @param {GroupsReply} reply
 */
export function asksForAnyGap({ margin, alternative }) {
  return !margin && alternative === "two-sided";
}

/** @param {GroupsReply} reply */
export function clearestFirst({ comparisons }) {
  /** @param {Comparison} comparison */
  const size = ({ difference }) => Math.abs(difference.estimate);
  return [...comparisons].sort((a, b) => a.log_p_value - b.log_p_value || size(b) - size(a));
}

/**
 * The most of some settled comparisons that one sentence can tell: those that put groups on one side of one other.
 * @param {Comparison[]} settled
 * @param {GroupsReply} reply
 */
function widestStatement(settled, reply) {
  /** @type {Map<string, {side: Side, other: string, names: string[], told: Set<Comparison>}>} */
  const statements = new Map();
  /** @type {(comparison: Comparison, group: string, side: Side, other: string) => void} */
  function add(comparison, group, side, other) {
    const statement = statements.get(side + other) ?? { side, other, names: [], told: new Set() };
    statement.names.push(group);
    statement.told.add(comparison);
    statements.set(side + other, statement);
  }
  // A claim about a margin cannot be turned round.
  const reversible = isEveryPair(reply) && !reply.margin;
  for (const comparison of settled) {
    const [group, baseline] = [comparison.group, comparison.baseline ?? ""];
    const isAbove = settledSide(comparison, reply) === "above";
    add(comparison, group, isAbove ? "above" : "below", baseline);
    if (reversible) add(comparison, baseline, isAbove ? "below" : "above", group);
  }
  const { side, other, names, told } = [...statements.values()].reduce((a, b) => (b.told.size > a.told.size ? b : a));
  return { told, words: say`${namesAre(names)} ${strong(claimOf(side, reply.margin))} ${name(other)}.` };
}

/**
 * Nothing for weighted rates, whose overall rate the counts do not give.
 * @param {GroupsReply} reply
 */
function overallSentence(reply) {
  if (reply.groups.some(({ p_hat, successes, trials }) => trials > 0 && p_hat !== successes / trials)) return undefined;
  return say`The overall rate is ${strong(formatPercent(overallRate(reply)))}.`;
}

/**
 * Among many pairs, the groups that are ahead of most others and behind most.
 * @param {GroupsReply} reply
 */
function rankedHeadline(reply) {
  const ranked = reply.groups.flatMap(({ name, rank }) => (rank ? [{ name, ...rank }] : []));
  const ends = /** @type {const} */ (["above", "below"]).map((side) => {
    const counts = ranked.map(({ lower, upper }) => (side === "above" ? ranked.length - upper : lower - 1));
    const most = Math.max(...counts);
    const names = ranked.filter((_, index) => counts[index] === most).map(({ name }) => name);
    const others = `${most} of the ${ranked.length - 1} others`;
    return { names, most, words: say`${namesAre(names)} ${strong(claimOf(side))} ${others}.` };
  });
  // That many groups are ahead of one only repeats that one is behind many.
  const telling = ends.filter(({ names, most }) => names.length <= most);
  return sentences(overallSentence(reply), ...(telling.length > 0 ? telling : ends).map(({ words }) => words));
}

/**
 * @param {Comparison[]} settled
 * @param {GroupsReply} reply
 */
function settledHeadline(settled, reply) {
  if (reply.groups.length > HANDFUL && reply.groups.some(({ rank }) => rank)) return rankedHeadline(reply);
  if (settled.length <= (reply.margin ? 1 : MOST_SENTENCES))
    return sentences(...settled.map((comparison) => comparisonSentence(comparison, reply)));
  const statements = [];
  let untold = settled;
  while (untold.length > 0 && statements.length < 2) {
    const { told, words } = widestStatement(untold, reply);
    statements.push(words);
    untold = untold.filter((comparison) => !told.has(comparison));
  }
  const others = `${formatCountOf(untold.length, "other pair is", "other pairs are")} settled too.`;
  return sentences(...statements, untold.length > 0 && others);
}

/**
 * Explains the intervals that exclude the margin, though their verdicts are open.
 * @param {GroupsReply} reply
 */
function multiplicityNote(reply) {
  const allowed = `The verdicts allow for making ${formatCountOf(reply.comparisons.length, "comparison")}.`;
  const alone = clearestFirst(reply)
    .filter((each) => sideOf(each.difference, reply.margin) && !settledSide(each, reply))
    .map((each) => say`${name(each.group)}${isEveryPair(reply) && say` against ${baselineName(each)}`}`);
  const which = alone.length > MOST_SENTENCES ? `another ${formatCount(alone.length)}` : listOf(alone);
  return sentences(allowed, alone.length > 0 && say`Tested alone, ${which} would seem to stand out.`);
}

/**
 * @param {GroupsReply} reply
 * @returns {Verdict}
 */
function ofSeveral(reply) {
  const ranked = clearestFirst(reply);
  const settled = ranked.filter((comparison) => settledSide(comparison, reply));
  const open = ranked.length - settled.length;
  const isPlain = asksForAnyGap(reply);
  if (settled.length === 0) {
    const [nearest] = ranked;
    const among = reply.baseline === null ? ["between the groups"] : say`from ${name(reply.baseline)}`;
    const outcome = isPlain
      ? say`Every gap ${among} ${strong("could be chance")}.`
      : say`${strong("No gap")} ${among} is settled.`;
    const against = isEveryPair(reply) && say` against ${baselineName(nearest)}`;
    const closest = say`The nearest is ${name(nearest.group)}${against}, ${observedGap(nearest)} in these data.`;
    return { headline: sentences(outcome, closest), support: multiplicityNote(reply) };
  }
  const rest = isPlain ? "could be chance" : `${open > 1 ? "are" : "is"} not settled`;
  return {
    headline: settledHeadline(settled, reply),
    support: sentences(
      settled.length === 1 && evidenceFor(settled[0], reply),
      open > 0 && `The other ${open > 1 ? `${formatCount(open)} gaps` : "gap"} ${rest}.`,
      multiplicityNote(reply),
    ),
  };
}

/**
 * @param {GroupsReply} reply
 * @returns {Verdict}
 */
function againstRest(reply) {
  const ranked = clearestFirst(reply);
  const claimOn = (/** @type {Side} */ side) => `${reply.margin ? claimOf(side, reply.margin) : side} the rest`;
  const sides = /** @type {const} */ (["above", "below"]).map((side) => {
    const names = ranked.filter((each) => settledSide(each, reply) === side).map(({ group }) => group);
    return { count: names.length, words: names.length > 0 && say`${namesAre(names)} ${strong(claimOn(side))}.` };
  });
  const open = ranked.length - sides[0].count - sides[1].count;
  const isAllOpen = open === ranked.length;
  const range = reply.population?.new_group;
  const isPlain = asksForAnyGap(reply);
  const sought = { "two-sided": "on either side of the margin", greater: claimOn("above"), less: claimOn("below") };
  const unshown = isPlain ? "stand out" : `be ${sought[reply.alternative]}`;
  return {
    headline: sentences(
      overallSentence(reply),
      ...sides.map(({ words }) => words),
      isAllOpen && say`${strong("None")} of the ${formatCount(ranked.length)} groups is shown to ${unshown}.`,
    ),
    support: sentences(
      open > 0 &&
        !isAllOpen &&
        `For ${formatCount(open)} of the ${formatCount(ranked.length)} groups, ${isPlain ? "the gap could be chance" : "that is not settled"}.`,
      multiplicityNote(reply),
      range &&
        say`A further group's true rate would likely be ${boundsText(formatCredible(null, range), reply.alternative)}.`,
    ),
  };
}

/**
 * @param {GroupsReply} reply
 * @returns {Verdict}
 */
function withNoComparison({ groups, homogeneity, level }) {
  const ranked = groups.filter(({ trials }) => trials > 0).sort((a, b) => (a.p_hat ?? 0) - (b.p_hat ?? 0));
  if (ranked.length === 0) return { headline: ["No group has trials yet."], support: [] };
  const [lowest, highest] = [ranked[0], ranked[ranked.length - 1]];
  const spread = (highest.p_hat ?? 0) - (lowest.p_hat ?? 0);
  const [low, high] = [lowest, highest].map(
    (group) => say`${formatPercent(group.p_hat, spread)} in ${name(group.name)}`,
  );
  if (ranked.length === 1)
    return { headline: say`One group has trials. The rate is ${low}.`, support: ["Add another to see a difference."] };
  const rates = `The rates of the ${formatCountOf(ranked.length, "group")}`;
  if (spread === 0)
    return {
      headline: say`${rates} are all ${strong(formatPercent(lowest.p_hat))} in these data.`,
      support: ["To see how far they could differ, pick a baseline or compare every pair."],
    };
  const advice = "To see which groups differ, pick a baseline or compare every pair.";
  if (homogeneity?.p_value == null) return { headline: say`${rates} run from ${low} to ${high}.`, support: [advice] };
  return {
    headline:
      homogeneity.p_value < 1 - level
        ? say`${rates} ${strong("differ")}, from ${low} to ${high}.`
        : say`${rates} run from ${low} to ${high}, but that ${strong("could be chance")}.`,
    support: [`The test that they are equal gives ${pEquals(homogeneity)}. ${advice}`],
  };
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
function pairingNote({ comparisons, groups }, asked) {
  const shared = comparisons.map(({ pairs, shared_clusters = 0 }) =>
    pairs ? pairs.both + pairs.first_only + pairs.second_only + pairs.neither : shared_clusters,
  );
  const [least, most] = [shared.reduce((a, b) => Math.min(a, b), Infinity), shared.reduce((a, b) => Math.max(a, b), 0)];
  if (most === 0) return undefined;
  const count = `${least < most ? `${formatCount(least)} to ` : ""}${formatCountOf(most, asked.cluster ? "unit" : "item")}`;
  const isWhole = groups.every(({ clusters }) => !clusters || clusters.count === least);
  return `The groups are ${isWhole ? "" : "partly "}paired, on ${count}.`;
}

/** @param {Group[]} groups */
function triesNote(groups) {
  const last = groups.flatMap((group) => group.pass_at?.slice(-1).map((tries) => ({ ...tries, group })) ?? []);
  if (last.length === 0) return undefined;
  last.sort((a, b) => b.estimate - a.estimate);
  const figures = last.map(({ estimate, group }) => say`${formatPercent(estimate)} for ${name(group.name)}`);
  return say`The rates are those of one try; pass@${String(last[0].k)} is ${listOf(figures)}.`;
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 */
function basisOf(reply, asked) {
  const share = reducedShare(asked);
  return sentences(
    share && `Each rate is the ${share}.`,
    triesNote(reply.groups),
    pairingNote(reply, asked),
    reply.groups.some((group) => usesEffectiveTrials(group, asked)) &&
      `The intervals allow for the ${asked.weight ? "weights" : "units"}, and are approximate.`,
  );
}

/** @param {GroupsReply} reply */
function findings(reply) {
  const { comparisons, groups } = reply;
  if (comparisons.length === 0) {
    const verdict = withNoComparison(reply);
    const areMany = groups.filter(({ trials }) => trials > 0).length > HANDFUL;
    return { ...verdict, headline: sentences(areMany && overallSentence(reply), verdict.headline) };
  }
  if (isAgainstRest(reply)) return againstRest(reply);
  if (comparisons.length > 1) return ofSeveral(reply);
  return { headline: comparisonSentence(comparisons[0], reply), support: evidenceFor(comparisons[0], reply) };
}

/**
 * @param {GroupsReply} reply
 * @param {Asked} asked
 * @returns {Verdict}
 */
export function groupsVerdict(reply, asked) {
  const { comparisons } = reply;
  const verdict = { ...findings(reply), basis: basisOf(reply, asked) };
  if (comparisons[0]?.method !== "anytime") return verdict;
  const settled = comparisons.filter((comparison) => settledSide(comparison, reply)).length;
  const headline =
    settled > 0 && settled < comparisons.length
      ? sentences(verdict.headline, say`${strong("You may stop")} for that, or ${strong("keep going")} for the others.`)
      : sentences(stoppingAdvice(settled > 0), verdict.headline);
  return { ...verdict, headline };
}
