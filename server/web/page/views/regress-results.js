// A regression's answer: which columns bear on the outcome, by how much, and the coefficients.
import { element } from "../dom.js";
import { formatCount, formatInterval, formatLevel, formatNumber, formatPValue, quoted } from "../format.js";
import { forestPlot, POINTS } from "../plots/forest.js";
import { card, factList, folded, hint, summary, table } from "../results/parts.js";
import { readingCard } from "../results/reading.js";
import { warningList } from "../results/warnings.js";
import { namedAsBaseline } from "../state/groups.js";
import { learnLevels } from "../table/survey.js";
import { sideOf } from "../verdicts/common.js";
import { featureLabel, findingOn, regressionVerdict, stepped } from "../verdicts/regression.js";
import { name } from "../words.js";

/** @import { Context } from "../view.js" */

/** @param {LogisticReply} reply */
function featuresTable(reply) {
  /** @param {Feature} feature */
  function verdict(feature) {
    const { bears, term } = findingOn(feature, reply);
    if (feature.test) return bears ? "Bears on it" : `Could be chance${term ? ", as a whole" : ""}`;
    return bears ? "Bears on it, on average" : "Not tested alone";
  }
  return table("Columns", reply.features, {
    Column: (feature) => name(featureLabel(feature)),
    Verdict: verdict,
    "p-value": ({ test }) => (test ? formatPValue(test) : "–"),
  });
}

/** @param {LogisticReply} reply */
function effectsCard({ effects = [], features, level }) {
  const rows = features.flatMap((feature) =>
    effects
      .filter((effect) => feature.terms.includes(effect.name))
      .map((effect) => {
        const change = stepped(effect, feature);
        const note = change.step ? `for ${change.step} more` : `against ${feature.reference ?? "0"}`;
        const { ratio } = effect;
        return { label: effect.name, note, estimate: change.estimate, bounds: change, muted: !sideOf(effect), ratio };
      }),
  );
  if (rows.length === 0) return null;
  const ratios = rows.flatMap(({ label, note, ratio }) =>
    ratio ? [{ label, note, ...formatInterval(ratio.estimate, ratio) }] : [],
  );
  return card(
    "The change in the chance of a success",
    forestPlot("Effects", rows, POINTS, 0),
    hint(
      `Averages over the rows, in percentage points, with ${formatLevel(level)} intervals. They need not be causes.`,
    ),
    ratios.length > 0 &&
      table("Risk ratios", ratios, {
        Term: ({ label, note }) => element("span", {}, name(label), " ", element("small", {}, note)),
        "Risk ratio": ({ value }) => value,
        [`${formatLevel(level)} interval`]: ({ range }) => element("span", { className: "ratio-interval" }, range),
      }),
    ratios.length > 0 &&
      hint("A risk ratio says how many times as likely a success is, with the other columns held fixed."),
  );
}

/** @param {LogisticReply} reply */
function coefficientsCard(reply) {
  /** @param {Coefficient} term */
  const odds = ({ odds_ratio }) => (odds_ratio ? formatInterval(odds_ratio.estimate, odds_ratio) : null);
  const inference =
    reply.method === "wald" ? "Wald's" : `from the ${reply.penalty === "firth" ? "penalised " : ""}profile likelihood`;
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
        element("span", { className: "ratio-interval" }, odds(term)?.range ?? "–"),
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
  const own = context.state.tables[context.state.source];
  learnLevels(own, reply);
  /** @type {(column: string, level: string) => string} */
  const reason = (column, level) =>
    namedAsBaseline([level]) && !own.settings.reference.some(([name]) => name === column) && context.asked.reference
      ? ", because of its name"
      : "";
  const references = reply.features.flatMap(({ name, reference }) =>
    reference == null ? [] : [element("div", {}, `${quoted(reference)} in ${quoted(name)}${reason(name, reference)}`)],
  );
  return [
    summary(regressionVerdict(reply, context.asked), warningList(reply, false), featuresTable(reply)),
    effectsCard(reply),
    readingCard(reply, context, [
      references.length > 0 && ["Reference levels", element("div", {}, ...references)],
      reply.clusters && ["Units", formatCount(reply.clusters.count)],
    ]),
    coefficientsCard(reply),
  ];
}
