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

/** @param {string} method */
export function shortName(method) {
  return METHODS[method].replace(/ \(.*/, "");
}
