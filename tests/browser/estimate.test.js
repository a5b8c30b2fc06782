// The expected intervals and p-values are those of R's binom.test and prop.test.
import assert from "node:assert/strict";

import { browserTests } from "./harness.js";

const test = browserTests();

test("opens on a worked example, with no word against Wald", {}, async ({ user }) => {
  await user.open();
  assert.equal(await user.headline(), "The rate is 80.0% (8 of 10).");
  assert.equal(await user.support(), "With 95% confidence, the true rate is between 44.4% and 97.5%.");
  assert.deepEqual(await user.warnings(), []);
  const intervals = await user.plotted("Intervals by method");
  assert.equal(intervals.length, 9);
  assert.deepEqual(intervals[1], ["Wilson", "49.0% to 94.3%"]);
  assert.deepEqual(intervals[7], ["Wald", "55.2% to 100%"]);

  await user.choose("Interval method", "wald");
  assert.match(await user.support(), /^With a nominal 95% confidence/);
  assert.deepEqual(await user.warnings(), ["wald_unreliable"]);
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

test("it says on which side of a target the rate is", {}, async ({ user }) => {
  await user.open();
  await user.type("Target", "50%");
  assert.equal(
    await user.headline(),
    "The rate, 80.0% (8 of 10), lies over the target of 50%, but that could be chance.",
  );
  assert.match(await user.support(), /\(p = 0\.109\)\.$/);
  for (const percent of ["25", "1", "0.5"]) {
    await user.type("Target", percent);
    assert.equal(await user.headline(), `The rate, 80.0% (8 of 10), is above the target of ${percent}%.`);
  }
  assert.equal(await user.view.locator(".with-unit").innerText(), "%");
  await user.type("Target", "99%");
  assert.match(await user.headline(), /is below the target of 99%/);
  await user.choose("Sides", "At least");
  assert.match(await user.headline(), /is not shown to be above/);
  assert.match(await user.support(), /is at least 49\.3%/);
});

test("extreme counts keep their digits", {}, async ({ user }) => {
  await user.open("#estimate?successes=500,000,000,000&trials=1e12");
  assert.match(await user.support(), /between 49\.99990% and 50\.00010%\./);
  await user.open("#estimate?successes=0&trials=20");
  assert.match(await user.support(), /between 0% and 16\.8%\./);
  assert.doesNotMatch(await user.view.locator(".results").textContent(), /NaN|null|undefined/);
  await user.open("#estimate?successes=0&trials=10000&p0=50%25");
  assert.match(await user.support(), /p = 1\.00e-3010/);
});

test("a blank is asked for, and only a wrong number is red", {}, async ({ user }) => {
  await user.open();
  await user.type("Trials", "");
  assert.equal(await user.pointedOut(), "trials");
  assert.ok(!(await user.isRed()));
  await user.type("Trials", "7");
  assert.match(await user.errorOf("Successes"), /more successes than trials/);
  await user.type("Trials", "16");
  assert.ok(!(await user.isRed()));
});

test("pasted outcomes, in a line or a column, have their blanks counted", {}, async ({ user }) => {
  await user.open();
  await user.check("Paste");
  await user.type("Outcomes", "c(yes, no, TRUE, NA, 1)");
  assert.match(await user.headline(), /\(3 of 4\)/);

  await user.type("Outcomes", "won lost won");
  await user.press("won");
  assert.match(await user.headline(), /\(2 of 3\)/);

  await user.type("Outcomes", "0\n\n1\n\n1\n");
  assert.match(await user.headline(), /\(2 of 3\)/);
  const reading = await user.reading();
  assert.equal(reading["Rows used"], "3 of 5");
  assert.match(reading["Left out"], /^2 rows where .* is blank/);
});

test("two pasted columns with a blank are a choice, and are never pooled", {}, async ({ user }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "1\t0\n\t0\n1\t1\n0\t0\n");
  assert.equal(await user.headline(), "Pick a column");
  assert.ok(!(await user.isRed()));
  await user.press("x1");
  assert.match(await user.headline(), /\(2 of 3\)/);
  await user.choose("Outcome column", "x2");
  assert.match(await user.headline(), /\(1 of 4\)/);
});

test("a large file shows its progress", {}, async ({ page, user }) => {
  await user.open();
  await user.drop("large.csv", `note,y\n${'"two\nlines",1\n"two\nlines",0\n'.repeat(100_000)}`);
  const network = await page.context().newCDPSession(page);
  const slow = { offline: false, latency: 0, downloadThroughput: -1, uploadThroughput: 2e6 };
  await network.send("Network.enable");
  await network.send("Network.emulateNetworkConditions", slow);
  await Promise.all([
    user.view.getByRole("progressbar", { name: /Uploading [\d.]+ of 2\.8 MB/ }).waitFor(),
    user.choose("Outcome column", "y"),
  ]);
  assert.match(await user.headline(), /\(100,000 of 200,000\)/);
  assert.ok(await user.view.locator("progress").isHidden());
});
