// Logistic regression on a table.
import { Problem } from "../api.js";
import { button, element, find, findAll } from "../dom.js";
import { formatCountOf, formatInterval, formatLevel, formatNumber, formatPValue } from "../format.js";
import { changed } from "../forms/form.js";
import { parseProbability } from "../forms/parse.js";
import { tableInput } from "../forms/table.js";
import { forestPlot } from "../plots/forest.js";
import { card, codeLink, hint, name, strong, summary, table } from "../results.js";
import { EXAMPLES } from "./regress-examples.js";

/** @param {LogisticReply} reply */
function slopesOf({ coefficients }) {
  return coefficients.slice(1).filter((term) => term.estimate !== null);
}

/** @param {LogisticReply} reply */
function sentence(reply) {
  const rows = formatCountOf(reply.rows, "row");
  const [clearest] = slopesOf(reply).sort((a, b) => (a.log_p_value ?? 0) - (b.log_p_value ?? 0));
  if (!clearest?.odds_ratio) return [`Fitted to ${rows}, with the intercept alone.`];
  if (clearest.lower <= 0 && clearest.upper >= 0) {
    return [
      `In ${rows}, no term is shown to bear on the outcome: each ${formatLevel(reply.level)} interval holds an odds ratio of 1.`,
    ];
  }
  const { value, range } = formatInterval(clearest.odds_ratio.estimate, clearest.odds_ratio);
  return [
    `In ${rows}, the clearest term is `,
    name(clearest.name),
    ", with an odds ratio of ",
    strong(value),
    ` (${formatLevel(reply.level)} interval `,
    strong(range),
    ").",
  ];
}

/** @param {LogisticReply} reply */
function summaryCard(reply) {
  return summary(
    sentence(reply),
    [
      ["Deviance", formatNumber(reply.deviance, 5)],
      ["Null deviance", formatNumber(reply.null_deviance, 5)],
      ["AIC", formatNumber(reply.aic, 5)],
      ["AUC, in sample", formatNumber(reply.diagnostics.auc)],
      ["Brier score", formatNumber(reply.diagnostics.brier)],
    ],
    reply,
  );
}

/** @param {LogisticReply} reply */
function coefficientsCard(reply) {
  /** @param {Coefficient} term */
  const odds = ({ odds_ratio }) => (odds_ratio ? formatInterval(odds_ratio.estimate, odds_ratio) : null);
  const slopes = slopesOf(reply).map((term) => ({
    label: term.name,
    estimate: term.estimate,
    bounds: term,
    note: formatInterval(term.estimate, term).range,
  }));
  const inference =
    reply.penalty === "firth"
      ? "Intervals and p-values are from the profile of Firth's penalised likelihood."
      : "Intervals and p-values are Wald's.";
  return card(
    "Coefficients",
    table("Coefficients", reply.coefficients, {
      Term: (term) => name(term.name),
      Estimate: (term) => (term.estimate === null ? "collinear" : formatInterval(term.estimate, term).value),
      "Std. error": (term) => formatNumber(term.std_error),
      "Odds ratio": (term) => odds(term)?.value,
      [`Its ${formatLevel(reply.level)} interval`]: (term) => odds(term)?.range,
      "p-value": formatPValue,
    }),
    hint(
      "An odds ratio multiplies the odds of success for one more unit of its column, or for its level against the first ",
      `in sorted order, with the other terms held fixed. ${inference}`,
    ),
    slopes.length > 0 &&
      forestPlot(slopes, {
        description: "Each coefficient with its interval",
        axis: "Estimate, in log odds",
        reference: 0,
      }),
  );
}

/**
 * @param {Problem} problem
 * @param {() => void} useFirth
 */
function separationCard({ terms = [], code }, useFirth) {
  const names = terms.flatMap((term, index) => [index > 0 && ", ", name(term)]);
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
    names.length > 0 && element("p", {}, "Running off to infinity: ", ...names, ". ", codeLink(code)),
    element("p", {}, "Firth's penalty gives finite estimates, with intervals from the profile likelihood."),
    button("Fit with Firth's penalty", useFirth, { className: "primary" }),
  );
}

/**
 * The check boxes for the columns to leave out.
 * @param {HTMLFormElement} form
 */
function omissions(form) {
  const list = find(form, ".chips", HTMLElement);
  const boxes = () => findAll(list, "input", HTMLInputElement);
  const checked = () => boxes().flatMap((box) => (box.checked ? [box.value] : []));

  /**
   * @param {string[]} columns
   * @param {string[]} omitted
   */
  function offer(columns, omitted = checked()) {
    const chips = columns.map((value) => {
      const defaultChecked = omitted.includes(value);
      const box = element("input", { type: "checkbox", name: "omit", value, defaultChecked });
      box.dataset.pointer = "/features";
      return element("label", {}, box, name(value));
    });
    list.replaceChildren(...chips);
  }

  /**
   * @param {(string | undefined)[]} inUse the columns that cannot be features
   * @returns {string[] | undefined} nothing for the default, which is every other column
   */
  function features(inUse) {
    for (const box of boxes()) box.disabled = inUse.includes(box.value);
    const candidates = boxes().filter((box) => !box.disabled);
    const kept = candidates.flatMap((box) => (box.checked ? [] : [box.value]));
    if (kept.length === candidates.length) return undefined;
    /** @param {string} detail */
    const refusal = (detail) => new Problem({ title: "Invalid value", detail, pointer: "/features" });
    if (kept.length === 0) throw refusal("Keep at least one column.");
    // Beside a CSV body the list goes in the query string, where commas part it.
    const unlistable = kept.find((column) => column.includes(","));
    if (unlistable) throw refusal(`To leave out other columns, take the comma out of the name "${unlistable}".`);
    return kept;
  }

  return { offer, features };
}

/**
 * @param {HTMLFormElement} form
 * @returns {import("../view.js").View}
 */
export function regressView(form) {
  const omitted = omissions(form);
  const tableSource = tableInput(form, omitted.offer);
  const text = find(form, "[name=table]", HTMLTextAreaElement);
  const outcome = find(form, "[name=outcome]", HTMLSelectElement);
  const penalty = find(form, "[name=penalty]", HTMLSelectElement);

  /** @param {(typeof EXAMPLES)[number]} example */
  function showExample(example) {
    form.reset();
    omitted.offer([]);
    tableSource.describe(example);
    text.value = example.table;
    outcome.value = example.outcome;
    changed(form);
  }
  for (const example of EXAMPLES) {
    find(form, ".examples", HTMLElement).append(
      " ",
      button(example.title, () => showExample(example), { className: "link" }),
    );
  }

  return {
    prepare(link) {
      if (!link.has("table") && link.get("source") !== "file") {
        link.set("table", EXAMPLES[0].table);
        if (!link.has("outcome")) link.set("outcome", EXAMPLES[0].outcome);
      }
      const example = EXAMPLES.find(({ table }) => table === link.get("table"));
      tableSource.describe(example ?? { columns: [] });
      omitted.offer(example?.columns ?? link.getAll("omit"), link.getAll("omit"));
    },

    async request(values, signal) {
      const { table, fields } = await tableSource.read(signal);
      const features = omitted.features([fields.outcome, fields.trials_column]);
      const settings = { features, penalty: values.penalty, level: parseProbability(values.level) };
      return { path: "fit", table, fields: { model: "logistic", ...fields, ...settings } };
    },

    present: async (reply) => [summaryCard(reply), coefficientsCard(reply)],

    explain: (problem) =>
      problem.code === "separation" &&
      separationCard(problem, () => {
        penalty.value = "firth";
        penalty.focus({ preventScroll: true });
        changed(form);
      }),
  };
}
