// Made-up tables that several files of tests use.

/** CSV from a header and pairs of a row and how often it occurs. The rows are dealt out in turn, so none is sorted. */
export function csv(header, ...counted) {
  const placed = counted.flatMap(([row, count]) =>
    Array.from({ length: count }, (_, index) => [(index + 0.5) / count, row]),
  );
  return [header, ...placed.sort(([a], [b]) => a - b).map(([, row]) => row), ""].join("\n");
}

/** 48 of 400 against 74 of 400. */
export const ARMS = csv("arm,won", ["old,1", 48], ["old,0", 352], ["test,1", 74], ["test,0", 326]);
