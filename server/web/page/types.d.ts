// For `tsc --checkJs` alone: the parts of the replies that the page reads, once api.js has made "Infinity" a number.

interface Bounds {
  lower: number;
  upper: number;
}
interface Estimate extends Bounds {
  estimate: number | null;
}
interface Test {
  p_value: number | null;
  log_p_value: number | null;
}
interface Reply {
  level: number;
  warnings: { code: string; message: string }[];
}

interface Sample {
  successes: number;
  trials: number;
  p_hat: number;
  std_error: number | null;
  log_likelihood: number;
  interval: Bounds & { method: string };
  wald: (Bounds & { clipped: boolean; coverage: number | null }) | null;
  diagnostics: { second_derivative: number; runs: Test | null; drift: Test | null };
}

interface FitReply extends Reply, Sample {
  alternative: string;
  test?: Test & { p0: number };
}

interface LoglikReply {
  points: { p: number; log_likelihood: number; relative_likelihood: number }[];
}

interface Moments {
  mean: number;
  variance: number | null;
  share_at_p: number;
}
interface Coverage {
  simulated: number;
  exact: number | null;
}
interface SimulateReply extends Reply, Moments {
  p: number;
  trials: number;
  replicates: number;
  seed: number;
  theory: Moments;
  histogram: { from: number; to: number; count: number; expected: number }[];
  coverage: { wald: Coverage; interval: Coverage & { method: string } };
}

interface Comparison extends Test {
  group: string;
  baseline: string;
  method: string;
  difference: Estimate;
  ratio: Estimate | null;
  p_value_holm: number | null;
  log_p_value_holm: number | null;
  p_value_exact: number | null;
  log_p_value_exact: number | null;
}

interface GroupsReply extends Reply {
  groups: (Sample & { name: string })[];
  homogeneity: (Test & { statistic: number | null; df: number }) | null;
  comparisons?: Comparison[] | null;
}

interface Coefficient extends Estimate, Test {
  name: string;
  std_error: number | null;
  odds_ratio: Estimate | null;
}
interface LogisticReply extends Reply {
  rows: number;
  penalty: string;
  coefficients: Coefficient[];
  log_likelihood: number;
  deviance: number;
  null_deviance: number;
  aic: number;
  diagnostics: { auc: number | null; brier: number };
}

/** chart.min.js, a classic script, sets this. */
declare const Chart: typeof import("chart.js").Chart;
