// The page's reading and writing of numbers, which needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  formatInterval,
  formatNumber,
  formatPercent,
  formatProbability,
  formatPValue,
} from "../../server/web/page/format.js";
import { parseCount, parseProbability, parseSamples } from "../../server/web/page/forms/parse.js";

function check(fn, cases) {
  for (const [input, want] of cases) assert.deepEqual(fn(input), want);
}

test("numbers, the undefined and the infinite", () => {
  check(formatNumber, [
    [0.8, "0.800"],
    [-2.5e-7, "−2.50e-7"],
    [12345.6, "12,346"],
    [0, "0"],
    [null, "–"],
    [-Infinity, "−∞"],
  ]);
});

test("what is short of certain never reads as certain", () => {
  check(formatProbability, [
    [0.99999963, "0.99999963"],
    [1 - 2 ** -53, "0.9999999999999999"],
    [1, "1"],
  ]);
  check(formatPercent, [
    [0.88626, "88.6%"],
    [0.99997, "99.997%"],
    [1, "100%"],
  ]);
});

test("an interval's width sets its digits", () => {
  assert.equal(formatInterval(1.00002, { lower: 1.000011, upper: 1.000029 }).range, "1.000011 to 1.000029");
  assert.equal(formatInterval(null, { lower: 0, upper: Infinity }).range, "0 to ∞");
});

test("a p-value that underflows", () => {
  check(formatPValue, [
    [{ p_value: 0, log_p_value: Math.log(2.5) - 400 * Math.LN10 }, "2.50e-400"],
    [{ p_value: 0, log_p_value: Math.log(9.999) - 400 * Math.LN10 }, "1.00e-399"],
    [{ p_value: 0, log_p_value: -Infinity }, "0"],
    [{ p_value: null, log_p_value: null }, "–"],
  ]);
});

test("numbers as people type them; what is in doubt stays text", () => {
  check(parseCount, [
    [" 10,000 ", 1e4],
    ["10 000", 1e4],
    ["1e4", 1e4],
    ["", undefined],
    ["10.000", "10.000"],
    ["1,5", "1,5"],
    ["1e999", "1e999"],
  ]);
  check(parseProbability, [
    ["0,8", 0.8],
    [".8", 0.8],
    ["7 %", 0.07],
    ["1/2", "1/2"],
  ]);
});

test("outcomes as people paste them", () => {
  check(parseSamples, [
    ["1, 0;1\n0\t1", [1, 0, 1, 0, 1]],
    ["110 01", [1, 1, 0, 0, 1]],
    ["[True, 'no', None, 1.0]", ["True", "no", null, 1]],
    ["1 0 10", [1, 0, 10]],
    ["[1] 1 0", ["[1]", 1, 0]],
  ]);
});
