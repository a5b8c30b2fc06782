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

/** A seeded stream of numbers in [0, 1), by Lehmer's generator. */
export function randomStream(seed) {
  let state = seed;
  const next = () => (state = (state * 48271) % 2147483647) / 2147483647;
  next();
  return next;
}

/** Forty stores at 10%, of 100 to 4,000 visits, but for Leeds at 20%, York at 16% and Hull at 4%, and a tiny one at 40%. */
export const STORES = [
  "store,sales,visits",
  ...Array.from(
    { length: 36 },
    (_, index) => `store ${index + 1},${10 * (index + 1) + 3 * ((index % 5) - 2)},${100 * (index + 1)}`,
  ),
  "Leeds,200,1000",
  "York,320,2000",
  "Hull,60,1500",
  "Kiosk,2,5",
  "",
].join("\n");

/** Rows of 1,000 calls for each day of January 2026, with the errors that `errorsOn` gives for the day, from 1. */
export function january(errorsOn, prefix = "") {
  const days = Array.from({ length: 31 }, (_, index) => index + 1);
  return days.map((day) => `${prefix}2026-01-${String(day).padStart(2, "0")},${errorsOn(day)},1000\n`).join("");
}
