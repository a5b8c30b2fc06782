// For `tsc --checkJs` alone: short names for the replies, as openapi.yaml describes them.

/** api.js has made a number of each "Infinity". */
type Revived<T> = T extends "Infinity" | "-Infinity" ? number : { [Key in keyof T]: Revived<T[Key]> };
type Schemas = Revived<import("openapi").components["schemas"]>;

type FitReply = Schemas["SampleFit"];
type GroupsReply = Schemas["GroupsFit"];
type LogisticReply = Required<Pick<Schemas["LogisticFit"], "features">> & Schemas["LogisticFit"];
type LoglikReply = Schemas["Curve"];
type PlanReply = Schemas["Plan"];
type SimulateReply = Schemas["Simulation"];

type Coefficient = Schemas["Coefficient"];
type Comparison = Schemas["Comparison"];
type Feature = Schemas["Feature"];
type LeftOut = Schemas["LeftOut"];
type TableReading = Schemas["TableSummary"];

// What several of those have in common.
type Reply = Pick<FitReply, "warnings" | "table">;
type AnyReply = Reply & { comparisons?: unknown; clusters?: unknown } & Partial<Pick<GroupsReply, "groups">> &
  Partial<Pick<LogisticReply, "coefficients" | "features">>;
type Test = Pick<Coefficient, "p_value" | "log_p_value">;
type Bounds = Pick<Schemas["Ratio"], "lower" | "upper">;
type Estimate = Schemas["Ratio"];

/** The page's own have no code. */
type Refusal = Pick<Schemas["Problem"], "title" | "detail"> & Partial<Schemas["Problem"]>;

/** chart.min.js, a classic script, sets this. */
declare const Chart: typeof import("chart.js").Chart;
