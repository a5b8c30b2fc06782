// How many trials a question needs, or what a given number can show.
import { menu, percentBox, segments, textBox } from "../forms/controls.js";
import { fold, pair, rule, when } from "../forms/layout.js";
import { readAmount, readCount, readPoints, readRate, required } from "../forms/parse.js";
import {
  INTERVAL_DEFAULTS,
  intervalFields,
  levelMenu,
  methodMenu,
  sidesMenu,
  stopEarlyBox,
} from "../forms/settings.js";
import { curveCard } from "../plots/power.js";
import { summary } from "../results/parts.js";
import { warningList } from "../results/warnings.js";
import { bindSetting, bindSource, bindTyped } from "../state/state.js";
import { planVerdict } from "../verdicts/plan.js";

/** @import { State } from "../state/state.js" */

/** @typedef {[label: string, example: string, read: typeof readRate]} Input */

/** @type {Record<string, {title: string, inputs: Record<string, Input>}>} */
const QUESTIONS = {
  groups: {
    title: "Tell two groups apart",
    inputs: {
      p_baseline: ["Baseline rate", "10%", readRate],
      p: ["Rate to detect", "12%", readRate],
      trials: ["Baseline's trials", "2,000", readCount],
      power: ["Power", "80%", readRate],
    },
  },
  pairs: {
    title: "Tell two apart, on the same items",
    inputs: {
      p_baseline: ["Baseline rate", "70%", readRate],
      p: ["Rate to detect", "74%", readRate],
      discordant: ["Items that differ", "14%", readRate],
      trials: ["Items", "500", readCount],
      power: ["Power", "80%", readRate],
    },
  },
  target: {
    title: "Show that a rate is off a target",
    inputs: {
      p0: ["Target", "25%", readRate],
      p: ["Rate to detect", "35%", readRate],
      trials: ["Trials", "200", readCount],
      power: ["Power", "80%", readRate],
    },
  },
  precision: {
    title: "Measure a rate this closely",
    inputs: { half_width: ["Give or take, in points", "3", readPoints], p: ["Rough rate", "50%", readRate] },
  },
  demonstration: {
    title: "Show that an event is rare",
    inputs: { p0: ["Rate at most", "1%", readRate], successes: ["Events allowed", "0", readCount] },
  },
};

/** @param {State} state whether it asks about a test, which has a power */
const isTest = ({ source }) => "power" in QUESTIONS[source].inputs;
/** @param {State} state */
const isComparison = ({ source }) => "p_baseline" in QUESTIONS[source].inputs;

/**
 * @param {State} state
 * @param {string} field
 */
function isSolvedFor(state, field) {
  return isTest(state) && state.settings.solve === field;
}

/** @param {State} state */
function questionInputs(state) {
  return Object.entries(QUESTIONS).map(([question, { inputs }]) => {
    const boxes = Object.entries(inputs).map(([field, [label, , read]]) =>
      when(
        () => !isSolvedFor(state, field),
        (read === readRate ? percentBox : textBox)(label, bindTyped(state, field)),
      ),
    );
    return when(() => state.source === question, pair(...boxes));
  });
}

/** @param {State} state */
function moreOptions(state) {
  /** @type {(label: string, field: string, placeholder: string, help: string) => import("../forms/controls.js").Control} */
  const option = (label, field, placeholder, help) => textBox(label, bindSetting(state, field), { placeholder, help });
  return fold(
    "More options",
    stopEarlyBox(state),
    methodMenu(state),
    when(
      () => isComparison(state),
      option("Margin, in points", "margin", "0", "−2 asks whether it is at most 2 points behind."),
    ),
    when(
      () => state.source === "groups",
      option("Size of the other group", "trials_ratio", "1", "As a multiple of the baseline's."),
    ),
    option("Design effect", "design_effect", "1", "Above 1 where a user has several trials. Estimate gives it."),
    when(
      () => state.settings.design_effect,
      option("Trials in a unit", "cluster_size", "Optional", "On average. With few units, more trials are needed."),
    ),
    option("Comparisons", "comparisons", "1", "How many groups you will set against the baseline."),
  );
}

/** @type {import("../view.js").View} */
export const planView = {
  name: "plan",
  title: "Plan an experiment",

  initial: () => ({
    source: "groups",
    settings: {
      ...INTERVAL_DEFAULTS,
      solve: "trials",
      margin: "",
      trials_ratio: "",
      design_effect: "",
      cluster_size: "",
      comparisons: "",
    },
    typed: Object.fromEntries(
      Object.entries(QUESTIONS).map(([question, { inputs }]) => [
        question,
        Object.fromEntries(Object.entries(inputs).map(([field, [, example]]) => [field, example])),
      ]),
    ),
    tables: {},
  }),

  controls: (state) => [
    menu(
      "I want to",
      bindSource(state),
      Object.entries(QUESTIONS).map(([question, { title }]) => [question, title]),
    ),
    when(
      () => isTest(state),
      segments("Solve for", bindSetting(state, "solve"), [
        ["trials", "How many"],
        ["power", "What power"],
        ["p", "What rate"],
      ]),
    ),
    ...questionInputs(state),
    rule(),
    pair(
      levelMenu(state),
      when(() => isTest(state), sidesMenu(state, "Above only", "Below only")),
    ),
    moreOptions(state),
  ],

  async request(state) {
    const { source, settings } = state;
    const given = Object.entries(QUESTIONS[source].inputs)
      .filter(([field]) => !isSolvedFor(state, field))
      .map(([field, [, , read]]) => [field, required(read, state.typed[source][field], `/${field}`)]);
    const alternative = { demonstration: "less", precision: "two-sided" }[source] ?? settings.alternative;
    const fields = {
      ...Object.fromEntries(given),
      ...intervalFields({ ...settings, alternative }),
      margin: isComparison(state) ? readPoints(settings.margin, "/margin") : undefined,
      trials_ratio: source === "groups" ? readAmount(settings.trials_ratio, "/trials_ratio") : undefined,
      design_effect: readAmount(settings.design_effect, "/design_effect"),
      cluster_size: settings.design_effect ? readAmount(settings.cluster_size, "/cluster_size") : undefined,
      comparisons: readCount(settings.comparisons, "/comparisons"),
    };
    return { path: "plan", fields };
  },

  present: async (plan) => [summary(planVerdict(plan), warningList(plan, plan.method === "wald")), curveCard(plan)],
};
