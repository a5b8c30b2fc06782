// Why a model could not be fitted, where the page knows more than the refusal says.
import { formatCount, formatList, quoted } from "../format.js";

/** @import { Advice } from "../results/advice.js" */
/** @import { Table } from "../state/table.js" */

/**
 * A row with a missing value is left out, and on the few that remain any column may seem to be at fault.
 * @param {Table} table
 * @param {string[]} features
 * @returns {Advice | undefined}
 */
function mostlyEmptyColumn({ seen, settings }, features) {
  const rows = seen.reply?.table.rows ?? 0;
  const [worst] = seen.columns.filter(({ name }) => features.includes(name)).sort((a, b) => b.missing - a.missing);
  if (!worst || worst.missing <= rows / 2) return undefined;
  const column = quoted(worst.name);
  return {
    title: "Leave this column out?",
    message: `Column ${column} is empty in ${formatCount(worst.missing)} of ${formatCount(rows)} rows. Those rows cannot be used, and no model fits the rest.`,
    pointer: "/exclude",
    actions: [[`Leave out ${column}`, () => settings.exclude.push(worst.name)]],
    isFault: false,
  };
}

/**
 * @param {Refusal} refusal
 * @param {Table} table
 * @returns {Advice}
 */
function separation({ terms = [], code, fields = [] }, { settings }) {
  const takesPenalty = fields.includes("penalty");
  const causes = terms.filter((term) => term !== "intercept").map(quoted);
  const message = [
    `In some rows or all, the columns predict the outcome without a mistake, so the estimates for ${formatList(causes, 8) || "the terms"} would grow without end.`,
    "Leave out a column of identifiers.",
    takesPenalty
      ? "For any other, Firth's penalty gives finite estimates."
      : "Leave out or merge any other too, since Firth's penalty does not go with a unit column or weights.",
  ];
  return {
    title: "These data are separated, so no best fit exists.",
    message: message.join(" "),
    code,
    actions: takesPenalty ? [["Fit with Firth's penalty", () => (settings.penalty = "firth")]] : [],
    isFault: false,
  };
}

/**
 * @param {Refusal} refusal
 * @param {import("../view.js").Context} context
 */
export function adviseOnModel(refusal, { state, asked }) {
  const table = state.tables[state.source];
  const { code = "", line, fields = [] } = refusal;
  const isOfModel =
    ["separation", "no_convergence", "no_data", "invalid_value"].includes(code) &&
    line === undefined &&
    !["success", "failure", "where", "decimal", "cluster", "weight"].some((field) => fields.includes(field));
  const advice = isOfModel ? mostlyEmptyColumn(table, asked.features ?? []) : undefined;
  return advice ?? (code === "separation" ? separation(refusal, table) : undefined);
}
