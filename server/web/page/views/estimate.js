// One sample: its counts or its table, and the settings of its interval.
import { percentBox, segments, textBox } from "../forms/controls.js";
import { pair, rule, when } from "../forms/layout.js";
import { readRate, readSample } from "../forms/parse.js";
import { INTERVAL_DEFAULTS, intervalFields, levelMenu, methodMenu, sidesMenu } from "../forms/settings.js";
import { fileChooser, pasteBox } from "../forms/table-input.js";
import { formatFold, outcomeMenu, rowsFold, timeFold, unitScores } from "../forms/table-settings.js";
import { timeOffer } from "../results/offers.js";
import { countsOfTable } from "../state/counts.js";
import { bindSetting, bindSource, bindTyped, tableOf } from "../state/state.js";
import { newTable, pastedTable } from "../state/table.js";
import { tableRequest, timeFields } from "../table/request.js";
import { presentEstimate } from "./estimate-results.js";

/** @type {import("../view.js").View} */
export const estimateView = {
  name: "estimate",
  title: "Estimate a rate",

  initial: () => ({
    source: "counts",
    settings: { ...INTERVAL_DEFAULTS, p0: "" },
    typed: { counts: { successes: "8", trials: "10" } },
    tables: { samples: pastedTable("1 1 0 1 1 1 1 0 1 1"), file: newTable() },
  }),

  controls: (state) => [
    segments("Give the data as", bindSource(state), [
      ["counts", "Counts"],
      ["samples", "Paste"],
      ["file", "File"],
    ]),
    when(
      () => state.source === "counts",
      pair(
        textBox("Successes", bindTyped(state, "successes"), { inputMode: "numeric" }),
        textBox("Trials", bindTyped(state, "trials"), { inputMode: "numeric" }),
      ),
    ),
    when(() => state.source === "samples", pasteBox("Outcomes, or a table that has them", state, "samples")),
    when(() => state.source === "file", fileChooser(state)),
    when(
      () => tableOf(state)?.body,
      outcomeMenu(state),
      rowsFold(state, unitScores(state)),
      timeFold(state),
      formatFold(state),
    ),
    rule(),
    percentBox("Target", bindSetting(state, "p0"), "Optional, such as 50"),
    methodMenu(state),
    pair(levelMenu(state), sidesMenu(state, "At least", "At most")),
  ],

  async request(state, call) {
    const fields = { ...intervalFields(state.settings), p0: readRate(state.settings.p0, "/p0") };
    const table = tableOf(state);
    if (table) return tableRequest(state, call, { ...timeFields(table.settings), ...fields });
    const { successes, trials } = state.typed.counts;
    return { path: "fit", fields: { ...readSample({ successes, trials }), ...fields } };
  },

  present: presentEstimate,
  offers: [timeOffer],

  /** @param {FitReply} fit */
  equivalent(fit, state) {
    if (!tableOf(state) || fit.clusters || fit.periods) return undefined;
    return countsOfTable({ typed: { counts: { successes: String(fit.successes), trials: String(fit.trials) } } }, fit);
  },
};
