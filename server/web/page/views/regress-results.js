// A regression's answer: which columns bear on the outcome, by how much, and the coefficients.
import { button, element } from "../dom.js";
import {
  formatChange,
  formatInterval,
  formatLevel,
  formatList,
  formatNumber,
  formatPoints,
  formatPValue,
  pEquals,
  quoted,
  formatCount,
  widthOf,
} from "../format.js";
import { forestPlot, POINTS } from "../plots/forest.js";
import { card, factList, folded, hint, manualLink, name, say, strong, summary, table } from "../results/parts.js";
import { readingCard } from "../results/reading.js";
import { warningList } from "../results/warnings.js";

/** @import { Context } from "../view.js" */

/**
 * @param {Test | null | undefined} test
 * @param {LogisticReply} reply
 */
function isClear(test, { level }) {
  return (test?.p_value ?? 1) < 1 - level;
}

/**
 * The features that matter, the clearest first. Each is judged by the test of all its terms together, which no choice
 * of a reference level changes.
 * @param {LogisticReply} reply
 */
function findings(reply) {
  const found = reply.features.filter(({ test }) => isClear(test, reply));
  return found.sort((a, b) => (a.test?.log_p_value ?? 0) - (b.test?.log_p_value ?? 0));
}

/**
 * @param {Feature} feature
 * @param {LogisticReply} reply
 */
function isInteraction(feature, reply) {
  return feature.name.includes(":") && reply.features.some((other) => feature.name.startsWith(`${other.name}:`));
}

/** @param {LogisticReply} reply */
function headline(reply) {
  const outcome = name(reply.table?.outcome ?? "the outcome");
  const found = findings(reply).map((feature) =>
    isInteraction(feature, reply) ? feature.name.replaceAll(":", " × ") : feature.name,
  );
  if (reply.features.length === 0) return say`There is no column to explain ${outcome} with.`;
  if (found.length > 0) return say`${strong(formatList(found))} ${found.length > 1 ? "bear" : "bears"} on ${outcome}.`;
  if (isClear(reply.test, reply))
    return say`${strong("Together")} the columns bear on ${outcome}, though no one of them stands out.`;
  return say`${strong("No column")} is shown to bear on ${outcome}.`;
}

/**
 * The clearest effect of the clearest feature, in points.
 * @param {LogisticReply} reply
 */
function support(reply) {
  const [feature] = findings(reply);
  if (!feature?.test) return reply.test ? [`The test of all the columns together gives ${pEquals(reply.test)}.`] : [];
  const evidence = pEquals(feature.test);
  const [effect] = (reply.effects ?? [])
    .filter((each) => feature.terms.includes(each.name) && each.estimate !== null)
    .sort((a, b) => (a.log_p_value ?? 0) - (b.log_p_value ?? 0));
  if (!effect?.estimate || !isClear(effect, reply))
    return say`The clearest is ${name(feature.name)} (${evidence}), with the other columns held fixed.`;
  const cause =
    feature.reference == null
      ? say`one more unit of ${name(feature.name)}`
      : say`${name(effect.name)}, against ${name(feature.reference)},`;
  const size = strong(`${formatPoints(effect.estimate, widthOf(effect))} ${effect.estimate > 0 ? "higher" : "lower"}`);
  const range = `${formatLevel(reply.level)} interval ${formatInterval(effect.estimate, effect, formatChange).range}`;
  return say`With the other columns held fixed, ${cause} goes with a chance ${size} on average (${range}).`;
}

/** @param {LogisticReply} reply */
function featuresTable(reply) {
  if (reply.features.length === 0) return null;
  /** @param {Feature} feature */
  function verdict(feature) {
    if (!feature.test) return "Not tested alone";
    return isClear(feature.test, reply) ? "Bears on it" : "Could be chance";
  }
  return table("Columns", reply.features, {
    Column: (feature) => name(feature.name),
    Verdict: verdict,
    "p-value": ({ test }) => (test ? formatPValue(test) : "–"),
  });
}

/** @param {LogisticReply} reply */
function effectsCard(reply) {
  const { effects, features, level } = reply;
  if (!effects?.length) return null;
  const rows = effects.map((effect) => {
    const reference = features.find(({ terms }) => terms.includes(effect.name))?.reference;
    return {
      label: effect.name,
      note: reference == null ? "for one more unit" : `against ${reference}`,
      estimate: effect.estimate,
      bounds: effect,
      muted: !isClear(effect, reply),
    };
  });
  return card(
    "The change in the chance of a success",
    forestPlot("Effects", rows, POINTS, 0),
    hint(
      `Averages over the rows, in percentage points, with ${formatLevel(level)} intervals. They need not be causes.`,
    ),
  );
}

/** @param {LogisticReply} reply */
function coefficientsCard(reply) {
  /** @param {Coefficient} term */
  const odds = ({ odds_ratio }) => (odds_ratio ? formatInterval(odds_ratio.estimate, odds_ratio) : null);
  const inference = reply.method === "wald" ? "Wald's" : "from the profile likelihood";
  const details = factList("details", [
    reply.test && ["p-value of the model", formatPValue(reply.test)],
    ["Deviance", formatNumber(reply.deviance, 5)],
    ["Null deviance", formatNumber(reply.null_deviance, 5)],
    ["AIC", formatNumber(reply.aic, 5)],
    ["AUC, in sample", formatNumber(reply.diagnostics.auc)],
    ["Brier score", formatNumber(reply.diagnostics.brier)],
  ]);
  return card(
    "Coefficients",
    table("Coefficients", reply.coefficients, {
      Term: (term) => name(term.name),
      "Odds ratio": (term) => odds(term)?.value ?? "–",
      [`${formatLevel(reply.level)} interval`]: (term) =>
        element("span", { className: "odds-interval" }, odds(term)?.range ?? "–"),
      "p-value": formatPValue,
      "Log odds": (term) => (term.estimate === null ? "collinear" : formatInterval(term.estimate, term).value),
      "Std. error": (term) => formatNumber(term.std_error),
    }),
    hint(
      "An odds ratio multiplies the odds of success for one more unit of its column, or for its level against the ",
      `reference, with the other terms held fixed. Intervals and p-values are ${inference}.`,
    ),
    folded("The fit as a whole", details),
  );
}

/**
 * @param {LogisticReply} reply
 * @param {Context} context
 */
export async function presentRegression(reply, context) {
  const references = reply.features.flatMap(({ name, reference }) =>
    reference == null ? [] : [element("div", {}, `${quoted(reference)} in ${quoted(name)}`)],
  );
  return [
    summary(headline(reply), support(reply), warningList(reply, false), featuresTable(reply)),
    effectsCard(reply),
    readingCard(reply, context, [
      references.length > 0 && ["Reference levels", element("div", {}, ...references)],
      reply.clusters && ["Units", formatCount(reply.clusters.count)],
    ]),
    coefficientsCard(reply),
  ];
}

/**
 * @param {Refusal} refusal
 * @param {Context} context
 */
export function separationCard({ terms = [], code }, { state, change }) {
  const useFirth = () => change(() => (state.settings.penalty = "firth"));
  const { cluster, weight } = state.tables[state.source].settings;
  const takesPenalty = !cluster && !weight;
  const otherwise = takesPenalty
    ? "For any other, Firth's penalty gives finite estimates."
    : "Leave out or merge any other too, since Firth's penalty does not go with a unit column or weights.";
  return element(
    "section",
    { className: "card summary separation" },
    element("h2", { className: "headline" }, "These data are separated, so no best fit exists."),
    element(
      "p",
      {},
      "In some rows or all of them, the terms predict the outcome without a mistake. The likelihood then keeps rising ",
      "as their coefficients grow, and any finite estimate would only show where the search gave up.",
    ),
    terms.length > 0 &&
      element("p", {}, `Running off to infinity: ${formatList(terms.map(quoted), 8)}. `, manualLink(code)),
    element("p", {}, "Leave out a column of identifiers. ", otherwise),
    takesPenalty && button("Fit with Firth's penalty", useFirth, { className: "primary" }),
  );
}
