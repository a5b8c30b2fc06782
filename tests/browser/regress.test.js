// The expected figures are those of R's glm and confint.default.
import assert from "node:assert/strict";

import { assertAccessible, browserTests, REFUSALS } from "./harness.js";

const test = browserTests();

test("opens on a fit with odds ratios", {}, async ({ user }) => {
  await user.open("#regress");
  assert.match(await user.headline(), /^In 60 rows, the clearest term is hours, with an odds ratio of 1\.61/);
  const terms = await user.rows("Coefficients");
  assert.deepEqual(
    terms.map(([name]) => name),
    ["intercept", "hours", "tutor=none", "tutor=private"],
  );
  assert.deepEqual(terms[1], ["hours", "0.479", "0.119", "1.61", "1.28 to 2.04", "5.61e-5"]);
});

test("a column can be left out", {}, async ({ user }) => {
  await user.open("#regress");
  await user.check(/^tutor$/);
  assert.deepEqual(
    (await user.rows("Coefficients")).map((row) => row.slice(0, 2)),
    [
      ["intercept", "−2.91"],
      ["hours", "0.456"],
    ],
  );
});

test("a name with a comma is never split into two columns", REFUSALS, async ({ user }) => {
  await user.open("#regress");
  await user.type(/^Table/, '"mass, kg",id,passed\n1,1,0\n2,3,1\n3,4,0\n4,2,1\n');
  await user.check(/^id$/);
  assert.match(await user.errorOf(/^mass, kg$/), /comma/);
});

test("separation is explained, and a button fits with Firth's penalty", REFUSALS, async ({ page, user }) => {
  await user.open("#regress");
  await user.press("separated doses");
  assert.match(await user.headline(), /separated/);
  assert.ok((await user.view.locator(".separation bdi").allTextContents()).includes("dose"));
  await assertAccessible(page);

  await user.press("Fit with Firth's penalty");
  assert.equal(await user.field("Penalty").inputValue(), "firth");
  assert.match(await user.headline(), /the clearest term is dose/);
});

test("a dropped file with a collinear column", REFUSALS, async ({ user }) => {
  // The odds are 1 to 2 at x = 0 and 2 to 1 at x = 1.
  const rows = ["0,0,0", "0,0,0", "0,0,1", "1,2,1", "1,2,1", "1,2,0"];
  await user.open("#regress");
  await user.drop("twice.csv", ["x,<b>twice</b>,y", ...rows].join("\n"));
  await user.choose("Outcome column", "y");
  const [, x, twice] = await user.rows("Coefficients");
  assert.equal(x[3], "4.00");
  assert.deepEqual(twice, ["<b>twice</b>", "collinear", "–", "–", "–", "–"]);
  assert.deepEqual(await user.warnings(), ["collinear"]);
  assert.equal(await user.view.locator("b").count(), 0);
});

test("a stray word is refused beside the table", REFUSALS, async ({ user }) => {
  await user.open("#regress");
  await user.type(/^Table/, `hours,passed\n${"1,0\n2,1\n3,0\n4,1\n".repeat(10)}five,1`);
  assert.match(await user.errorOf(/^Table/), /five/);
});
