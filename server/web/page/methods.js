/** @type {Record<string, string>} the interval methods, with their names for people */
export const METHODS = {
  exact: "Exact (Clopper-Pearson)",
  wilson: "Wilson",
  "wilson-cc": "Corrected Wilson",
  jeffreys: "Jeffreys",
  "agresti-coull": "Agresti-Coull",
  "mid-p": "Mid-p",
  likelihood: "Likelihood ratio",
  wald: "Wald",
  anytime: "Anytime-valid",
};

/**
 * @param {string} method
 * @param {boolean} [onEffectiveTrials] as with units or weights, where no method is exact
 */
export function shortName(method, onEffectiveTrials = false) {
  if (!onEffectiveTrials) return METHODS[method].replace(/ \(.*/, "");
  return `${method === "exact" ? "Clopper-Pearson" : METHODS[method]}, on effective trials`;
}
