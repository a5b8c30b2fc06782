// The page's view of a simulation.
import assert from "node:assert/strict";

import { browserTests } from "./harness.js";

const test = browserTests();
const numberOf = (text) => Number(text.replace(/[,%]/g, ""));

test("opens on the textbook experiment", {}, async ({ user }) => {
  await user.open("#simulate");
  assert.match(await user.headline(), /^Over 10,000 samples of 10 trials/);

  const [mean, variance] = await user.rows("Moments of the estimate");
  assert.deepEqual([mean[2], variance[2]], ["0.800", "0.01600"]);
  assert.ok(Math.abs(numberOf(mean[1]) - 0.8) < 4 * Math.sqrt(0.016 / 10_000));

  const bins = await user.rows("The histogram");
  assert.equal(
    bins.reduce((sum, [, count]) => sum + numberOf(count), 0),
    10_000,
  );
  // 10,000 C(10, 8) 0.8^8 0.2^2
  assert.equal(bins.find(([estimate]) => estimate === "80.0%")[2], "3,020");

  const coverage = (await user.rows("Coverage")).map(([method, , , exact]) => [method, exact]);
  assert.deepEqual(coverage, [
    ["Wald", "88.6%"],
    ["Exact", "99.4%"],
  ]);
});

test("another method, another seed, and one replicate", {}, async ({ user }) => {
  await user.open("#simulate");
  await user.choose("Interval method", "wilson");
  assert.match(await user.support(), /^The 95% Wilson interval holds/);

  const before = await user.rows("The histogram");
  await user.press("Draw again");
  assert.notDeepEqual(await user.rows("The histogram"), before);

  await user.type("Samples", "1");
  assert.equal((await user.rows("Moments of the estimate"))[1][1], "–");
});

test("an error stands beside its field", {}, async ({ user }) => {
  await user.open("#simulate");
  await user.type("True rate", "108");
  assert.match(await user.errorOf("True rate"), /percentage/);
  await user.type("True rate", "0,5");
  await user.type("Trials", "ten");
  assert.match(await user.errorOf("Trials"), /whole number/);
  assert.equal(await user.view.locator("[aria-invalid]").count(), 1);
});
