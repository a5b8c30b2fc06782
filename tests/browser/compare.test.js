// The expected figures are those of R's binom.test, chisq.test and fisher.test.
import assert from "node:assert/strict";

import { browserTests, REFUSALS } from "./harness.js";

const test = browserTests();

test("opens on three groups against a control", {}, async ({ user }) => {
  await user.open("#compare");
  assert.match(
    await user.headline(),
    /^Of 2 groups compared with control, new layout is shown to differ at the 5% level/,
  );
  assert.match(await user.view.locator("dl").textContent(), /2 df7\.20.*0\.0274/);
  assert.deepEqual((await user.rows("Groups"))[0], ["control", "48", "400", "0.120", "0.0898 to 0.156"]);
  const [layout] = await user.rows("Comparisons");
  assert.match(layout[1], /^0\.0650 \(/);
  assert.equal(layout.at(-1), "0.0137");
  assert.equal(await user.view.locator("canvas").count(), 2);
});

test("groups are added, removed and made the baseline", REFUSALS, async ({ user }) => {
  await user.open("#compare");
  await user.press("Remove group 3");
  await user.choose("Baseline", "new layout");
  assert.match(await user.headline(), /^The rate of control minus that of new layout is −0\.0650,/);

  await user.press("Add a group");
  await user.type("Name of group 3", "a/b");
  await user.type("Trials of group 3", "5");
  await user.type("Successes of group 3", "6");
  assert.match(await user.errorOf("Successes of group 3"), /successes/);
  await user.type("Name of group 3", "control");
  assert.match(await user.errorOf("Name of group 3"), /Two groups/);
});

test("a baseline with no events gives an infinite ratio", {}, async ({ user }) => {
  await user.open(
    "#compare?group=Infinity&successes=0&trials=9&group=b&successes=3&trials=9&group=c&successes=0&trials=9",
  );
  const [some, none] = await user.rows("Comparisons");
  assert.match(some[2], /^∞ \([\d.]+ to ∞\)$/);
  assert.equal(none[2], "– (0 to ∞)");
  assert.equal((await user.rows("Groups"))[0][0], "Infinity");
});

test("pairs, and intervals for repeated looks", {}, async ({ user }) => {
  await user.open("#compare");
  await user.check("Pairs");
  assert.match(await user.headline(), /second minus that of first is 0\.0300,/);
  assert.equal((await user.rows("Comparisons"))[0].at(-1), "0.0328");

  await user.check("Counts");
  await user.choose("Interval method", "anytime");
  assert.match(await user.headline(), /none is shown to differ .* each taken alone/);
  assert.equal((await user.rows("Comparisons"))[0].length, 3);
});

test("markup in a file's names stays text", REFUSALS, async ({ user }) => {
  const [column, group] = ["<img src=x onerror=alert(1)>", "<b>a&amp;</b>"];
  await user.open("#compare");
  await user.drop("<i>arms.csv", `${column},y\n${group},1\n${group},0\nb,1\nb,1\n`);
  await user.choose("Outcome column", "y");
  await user.choose("Group column", column);
  assert.deepEqual(
    (await user.rows("Groups")).map((row) => row.slice(0, 3)),
    [
      [group, "1", "2"],
      ["b", "2", "2"],
    ],
  );
  assert.ok((await user.headline()).includes(group));

  await user.choose("Baseline", "b");
  assert.equal((await user.rows("Comparisons"))[0][0], group);
  await user.choose("Outcome column", column);
  assert.equal(await user.view.locator(".error").count(), 1);
  assert.equal(await user.view.locator("img, b, i").count(), 0);
});
