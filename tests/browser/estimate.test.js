// The expected intervals are those of R's binom.test and prop.test.
import assert from "node:assert/strict";

import { browserTests, REFUSALS, settled } from "./harness.js";

const test = browserTests();

test("opens on a worked example", {}, async ({ user }) => {
  await user.open();
  assert.equal(
    await user.headline(),
    "With 8 of 10 the estimate is p̂ = 0.800, and with 95% confidence p lies between 0.444 and 0.975.",
  );
  assert.deepEqual(await user.warnings(), ["wald_unreliable"]);
  const intervals = await user.rows("Intervals by method");
  assert.equal(intervals.length, 9);
  assert.deepEqual(intervals[1], ["Wilson", "0.490", "0.943"]);
  assert.deepEqual(intervals[7], ["Wald", "0.552", "1"]);
});

test("the curve and the parabola follow their formulas", {}, async ({ page, user }) => {
  await user.open();
  const [parabola, curve] = await page.evaluate(() =>
    globalThis.Chart.getChart(document.querySelector("canvas"))
      .data.datasets.filter((dataset) => dataset.showLine)
      .map((dataset) => dataset.data.filter(({ x }) => x > 0.3 && x < 0.99)),
  );
  assert.ok(curve.length > 50 && parabola.length > 50);
  for (const { x, y } of curve) assert.ok(Math.abs(y - 8 * Math.log(x / 0.8) - 2 * Math.log((1 - x) / 0.2)) < 1e-9);
  for (const { x, y } of parabola) assert.ok(Math.abs(y + (62.5 * (x - 0.8) ** 2) / 2) < 1e-9);
});

test("a narrow interval keeps the digits that tell its ends apart", {}, async ({ user }) => {
  await user.open("#estimate?successes=500,000,000,000&trials=1e12");
  assert.match(await user.headline(), /between 0\.4999990 and 0\.5000010\./);
});

test("no successes give an interval, a warning and no parabola", {}, async ({ user }) => {
  await user.open("#estimate?successes=0&trials=20");
  assert.match(await user.headline(), /p̂ = 0, .* between 0 and 0\.168\./);
  assert.ok((await user.warnings()).includes("boundary"));
  assert.doesNotMatch(await user.view.textContent(), /NaN|null|undefined/);
});

test("Wald's level is called nominal, and empty counts are asked for", {}, async ({ user }) => {
  await user.open("#estimate?successes=0&trials=20&method=wald");
  assert.match(await user.headline(), /with a nominal 95% confidence/);
  await user.open("#estimate?successes=&trials=");
  assert.equal(await user.headline(), "Type two counts");
});

test("one side, and a p-value below the smallest double", {}, async ({ user }) => {
  await user.open();
  await user.choose("Sides", "Lower bound");
  assert.match(await user.headline(), /p is at least 0\.493\./);
  await user.open("#estimate?successes=0&trials=10000&p0=50%25");
  assert.match(await user.view.locator("dl").textContent(), /p-value against 0\.51\.00e-3010/);
});

test("pasted outcomes, and an error beside them", REFUSALS, async ({ user }) => {
  await user.open();
  await user.check("0s and 1s");
  await user.type("Outcomes", "yes, no\nTRUE NA 1");
  assert.match(await user.headline(), /With 3 of 4 .* between 0\.194 and 0\.9937\./);
  assert.ok((await user.warnings()).includes("missing_values"));

  await user.type("Outcomes", "1 0 2");
  assert.match(await user.errorOf("Outcomes"), /samples\[2\]/);
  assert.equal(await user.view.locator("canvas").count(), 0);
  await user.type("Outcomes", "1\t0\n0\t0\n1\t1\n");
  assert.match(await user.errorOf("Outcomes"), /several columns/);
  await user.type("Outcomes", "c(1, 0,\n1, TRUE,\n0)");
  assert.match(await user.headline(), /With 3 of 5 /);
  await user.type("Outcomes", "1 0 1");
  assert.equal(await user.view.locator(".error, [aria-invalid]").count(), 0);
});

test("a dropped file, as a spreadsheet saves it, and a column picked from it", REFUSALS, async ({ user }) => {
  await user.open();
  await user.drop("visits.csv", "\ufeffprice;clicked;plan\r\n1,5;Yes;paid\r\n2,5;No;free\r\n3,0;Yes;free\r\n");
  assert.equal(await user.headline(), "Pick a column");
  await user.choose("Outcome column", "clicked");
  assert.match(await user.headline(), /With 2 of 3 .* between 0\.0943 and 0\.9916\./);

  await user.choose("Outcome column", "plan");
  assert.match(await user.errorOf("Label that counts"), /success/);
  await user.type("Label that counts", "paid");
  assert.match(await user.headline(), /With 1 of 3/);
});

test("a file of one column needs no choice, and a broken one says where", REFUSALS, async ({ user }) => {
  await user.open();
  await user.drop("one.csv", "1\n0\n1\n1\n");
  assert.match(await user.headline(), /With 3 of 4/);
  await user.drop("open quote.csv", 'y\n1\n"0\n');
  assert.match(await user.errorOf("open quote.csv"), /line/);
});

test("a large file shows its progress", REFUSALS, async ({ page, user }) => {
  await user.open();
  await user.drop("large.csv", `note,y\n${'"two\nlines",1\n"two\nlines",0\n'.repeat(100_000)}`);
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 2e6 };
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", slow);
  await user.field("Outcome column").selectOption("y");
  await user.view.getByRole("progressbar", { name: /Uploading [\d.]+ of 2\.8 MB/ }).waitFor();
  await settled(page);
  assert.match(await user.headline(), /With 100,000 of 200,000/);
  assert.ok(await user.view.locator("progress").isHidden());
});
