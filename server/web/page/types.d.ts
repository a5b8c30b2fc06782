// For `tsc --checkJs` alone: short names for the replies, as openapi.yaml describes them.

/** api.js has made a number of each "Infinity". */
type Revived<T> = T extends "Infinity" | "-Infinity" ? number : { [Key in keyof T]: Revived<T[Key]> };
type Schemas = Revived<import("openapi").components["schemas"]>;

type FitReply = Schemas["SampleFit"];
type GroupsReply = Schemas["GroupsFit"];
type LogisticReply = Required<Pick<Schemas["LogisticFit"], "features">> & Schemas["LogisticFit"];
type LoglikReply = Schemas["Curve"];
type ColumnsReply = Schemas["TableColumns"];
type PlanReply = Schemas["Plan"];
type SimulateReply = Schemas["Simulation"];

type Coefficient = Schemas["Coefficient"];
type Column = ColumnsReply["columns"][number];
type ComparisonPeriod = Schemas["ComparisonSoFar"];
type Effect = Schemas["Effect"];
type Group = Schemas["Group"];
type Period = Schemas["Period"];
type Segment = Schemas["Segment"];
type Comparison = Schemas["Comparison"];
type Feature = Schemas["Feature"];
type LeftOut = Schemas["LeftOut"];
type TableReading = Schemas["TableSummary"];

// What several of those have in common.
type Reply = Pick<FitReply, "warnings" | "table" | "time_format" | "utc_offset">;
type AnyReply = Reply &
  Partial<Pick<GroupsReply, "groups"> & Pick<FitReply, "segments"> & Pick<LogisticReply, "coefficients">> & {
    comparisons?: Comparison[] | number;
    clusters?: unknown;
    /** Of the table that its counts came from. */
    rowsLeftOut?: number;
  };
type Test = Pick<Coefficient, "p_value" | "log_p_value">;
type Bounds = Pick<Schemas["Ratio"], "lower" | "upper">;
type Estimate = Schemas["Ratio"];

/** The fields of a request, for what its reply does not repeat. */
type Asked = Record<string, any>;

/** The page's own have no code. */
type Refusal = Pick<Schemas["Problem"], "title" | "detail"> & Partial<Schemas["Problem"]>;

/** chart.min.js, a classic script, sets this. */
declare const Chart: typeof import("chart.js").Chart;
