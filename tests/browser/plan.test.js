// The expected sizes and powers are from sums over all outcomes, in SciPy.
import assert from "node:assert/strict";

import { browserTests } from "./harness.js";

const test = browserTests();

test("two groups: the trials, the power with its curve, and the rate", {}, async ({ page, user }) => {
  await user.open("#plan");
  await user.type("Rate to detect", "25%");
  assert.equal(await user.headline(), "You need 110 trials in each group, 220 in all.");
  const [answer, curve] = await page.evaluate(() =>
    globalThis.Chart.getChart(document.querySelector("#plan-view canvas")).data.datasets.map(({ data }) => data),
  );
  assert.equal(answer[0].x, 110);
  assert.ok(curve.length > 20 && curve[0].y < 0.1 && curve.at(-1).y > 0.95);

  await user.check("What rate");
  await user.type("Baseline's trials", "200");
  assert.match(await user.headline(), /you can detect a rate of 20\.4%: 10\.4 points above the baseline/);

  await user.check("What power");
  await user.type("Baseline rate", "20%");
  await user.type("Rate to detect", "30%");
  await user.type("Baseline's trials", "300");
  assert.equal(await user.headline(), "With 300 trials in each group, the power is 78.4%.");
  await user.choose("Interval method", "wilson");
  assert.match(await user.headline(), /81\.0%/);
});

test("the other questions", {}, async ({ user }) => {
  await user.open("#plan");
  await user.choose("I want to", "precision");
  assert.equal(await user.headline(), "You need 1,097 trials.");
  await user.choose("I want to", "demonstration");
  assert.equal(await user.headline(), "You need 299 trials with no event.");
  await user.type("Events allowed", "2");
  assert.equal(await user.headline(), "You need 628 trials with at most 2 events.");
  await user.choose("I want to", "pairs");
  await user.check("What power");
  assert.equal(await user.headline(), "With 500 items, the power is 63.1%.");
  await user.choose("I want to", "target");
  await user.check("How many");
  await user.choose("Sides", "Above only");
  assert.equal(await user.headline(), "You need 141 trials.");
});

test("each option moves the size the way that it should", {}, async ({ user }) => {
  const size = async () => Number((await user.headline()).match(/[\d,]+/)[0].replace(",", ""));
  await user.open("#plan?p=25%25");
  const moves = [
    ["Design effect", "2", 1],
    ["Comparisons", "3", 1],
    ["Size of the other group", "2", -1],
    ["Margin", "-5", -1],
  ];
  for (const [label, typed, direction] of moves) {
    await user.type(label, typed);
    assert.equal(Math.sign((await size()) - 110), direction, label);
    await user.type(label, "");
  }
  await user.type("Design effect", "2");
  await user.type("Trials in a unit", "20");
  assert.ok((await size()) > 220);
  assert.match(await user.basis(), /^That is \d+ units in the baseline\./);
  await user.type("Design effect", "");
  await user.check("I may stop early");
  assert.ok((await size()) > 110);
});

test("a plan that cannot be made says why, in the page's words", {}, async ({ user }) => {
  await user.open("#plan");
  await user.type("Rate to detect", "10%");
  assert.match(
    await user.errorOf("Rate to detect"),
    /^The rate equals the baseline rate, so there is nothing to detect\.$/,
  );
  await user.choose("I want to", "pairs");
  await user.type("Items that differ", "1%");
  assert.match(await user.errorOf("Items that differ"), /^The share of items that differ .* from 4% to 56%\.$/);
});

test("a plan says on which side of its margin the test lands, and counts every group", {}, async ({ user }) => {
  await user.open("#plan");
  await user.type("Baseline rate", "18");
  await user.type("Margin", "-2");
  await user.type("Rate to detect", "15");
  assert.match(await user.support(), /shows that it is more than 2 points behind the baseline in 80/);
  await user.type("Rate to detect", "20");
  assert.match(await user.support(), /shows that it is no more than 2 points behind the baseline in 80/);
  await user.type("Comparisons", "3");
  const [each, all] = (await user.headline()).replaceAll(",", "").match(/\d+/g).map(Number);
  assert.equal(all, 4 * each);
});
