// The page's reading and writing of text, which needs no browser.
import assert from "node:assert/strict";
import { test } from "node:test";

import {
  formatChange,
  formatInterval,
  formatNumber,
  formatPercent,
  formatProbability,
  formatPValue,
} from "../../server/web/page/format.js";
import { readCount, readPoints, readRate } from "../../server/web/page/forms/parse.js";
import { markersOf, markersText } from "../../server/web/page/state/table.js";
import { pasteUpload } from "../../server/web/page/table/paste.js";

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

test("small rates and changes keep two digits", () => {
  check(formatPercent, [
    [0.0000123, "0.0012%"],
    [3e-12, "3.00e-10%"],
    [0, "0%"],
  ]);
  check(formatChange, [
    [0.065, "+6.5"],
    [-0.0004, "−0.040"],
    [0, "0"],
  ]);
});

test("numbers as people type them; what is in doubt is refused", () => {
  check(readCount, [
    [" 10,000 ", 1e4],
    ["10 000", 1e4],
    ["1e4", 1e4],
    ["", undefined],
  ]);
  for (const typed of ["10.000", "1,5", "1e999", "-1", "ten"]) assert.throws(() => readCount(typed), /whole number/);
  check(readRate, [
    ["0,8", 0.8],
    [".8", 0.8],
    ["7 %", 0.07],
  ]);
  for (const typed of ["1/2", "50", "101%"]) assert.throws(() => readRate(typed), /percentage/);
  check(readPoints, [
    ["−2", -0.02],
    ["2,5 points", 0.025],
    ["7%", 0.07],
  ]);
});

test("a paste takes the shape of a file", () => {
  check(
    (text) => pasteUpload(text).body,
    [
      ["1, 0;1\t1 0", "1\n0\n1\n1\n0\n"],
      ["1101\n01", "1\n1\n0\n1\n0\n1\n"],
      ["10\n11", "10\n11\n"],
      ["c(1, 0,\n  1)", "1\n0\n1\n"],
      ["[True, 'no', 1.0]", "True\nno\n1.0\n"],
      ["\t1\t\t0\t\n", '""\n1\n""\n0\n""\n'],
      ["\n1\n\n", '""\n1\n""\n'],
      ["\nwon\n1\n\n \n0\n\n", '\nwon\n1\n""\n""\n0\n""\n'],
      ["1\t0\n\t1\n", "1\t0\n\t1\n"],
    ],
  );
});

test("a paste is split by tabs, unless it is plainly CSV", () => {
  check(
    (text) => pasteUpload(text).dialect?.delimiter,
    [
      ["a, b\tc\n1,5\t0\n", "tab"],
      ["Won, or not\n1\n0\n", "tab"],
      ["Answer\nYes, gladly\nNo, never\n", "tab"],
      ["a, b\n1, 0\n", undefined],
      ["A title\na;b\n1;0\n", undefined],
    ],
  );
});

test("a marker of missing values may hold commas and quotes", () => {
  const markers = ["NA", "Don't know, or refused", 'a "b"', "\\N"];
  assert.deepEqual(markersOf({ na: markersText(markers) }), markers);
});
