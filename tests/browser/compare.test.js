// The expected p-values are from tests/reference/page.py, or follow from the counts.
import assert from "node:assert/strict";

import { assertFitsWidth, browserTests, NARROW } from "./harness.js";
import { ARMS, csv } from "./tables.js";

const test = browserTests();

async function dropGroups(user, text, outcome, group) {
  await user.open("#compare");
  await user.drop("groups.csv", text);
  await user.press(outcome);
  await user.press(group);
}

test("opens on who is ahead, and by how much", {}, async ({ user }) => {
  await user.open("#compare");
  assert.equal(await user.headline(), "new layout is ahead of control by 6.5 points.");
  assert.match(
    await user.support(),
    /^The rates are 18\.5% and 12\.0%\..*\(adjusted p = 0\.0274\)\. The other gap could be chance\./,
  );
  assert.deepEqual((await user.plotted("Rates"))[0], ["control", "48 of 400 · baseline", "12.0%", "9.0% to 15.6%"]);
  assert.match(await user.view.locator("dl").textContent(), /2 df7\.20.*0\.0274/);

  await user.press("Remove group 2");
  assert.equal(await user.headline(), "new wording leads control by 1.8 points, but that could be chance.");
});

test("a group is added, and a fault in it stands beside it", {}, async ({ user }) => {
  await user.open("#compare");
  await user.press("Add a group");
  await user.type("Name of group 4", "a/b");
  await user.type("Trials of group 4", "5");
  await user.type("Successes of group 4", "6");
  assert.match(await user.errorOf("Successes of group 4"), /more successes than trials/);
  await user.type("Name of group 4", "control");
  assert.match(await user.errorOf("Name of group 4"), /Two groups/);
});

test("no events give an infinite ratio, and no trials no figures", {}, async ({ user }) => {
  const groups = [
    ["Infinity", 0, 9],
    ["b", 3, 9],
    ["c", 0, 9],
    ["d", 0, 0],
  ];
  await user.open(`#compare?${groups.map(([name, x, n]) => `group=${name}&successes=${x}&trials=${n}`).join("&")}`);
  const [some, none] = await user.rows("Comparisons");
  assert.match(some[2], /^∞ \([\d.]+ to ∞\)$/);
  assert.equal(none[2], "– (0 to ∞)");
  assert.equal((await user.plotted("Rates"))[0][0], "Infinity");
  assert.deepEqual(await user.warnings(), ["empty_group"]);
  assert.doesNotMatch(await user.view.locator(".results").textContent(), /NaN|null|undefined/);
});

test("pairs", {}, async ({ user }) => {
  await user.open("#compare");
  await user.check("Pairs");
  assert.equal(await user.headline(), "second is ahead of first by 3.0 points.");
  assert.match(await user.support(), /\(p = 0\.0328\)/);
  assert.equal(await user.basis(), "The groups are paired, on 600 items.");
  await user.choose("Sides", "Behind only");
  assert.equal(await user.headline(), "second is not shown to be behind first. In these data it is 3.0 points ahead.");
});

test("stopping early asks for more evidence", {}, async ({ user }) => {
  await user.open("#compare");
  await user.check("I may stop early");
  assert.match(await user.headline(), /^Keep going\. Every gap from control could be chance\./);
  assert.equal(await user.chosen("Interval method"), "Anytime-valid");
  await user.uncheck("I may stop early");
  assert.match(await user.headline(), /^new layout is ahead/);
});

test("a margin", {}, async ({ user }) => {
  // The difference is 1.8 points, with a standard error of 2.4.
  await user.open("#compare?group=a&successes=48&trials=400&group=b&successes=55&trials=400");
  const verdicts = {
    "-5": "b is no more than 5 points behind a.",
    "-1": "It is not settled whether b is more than 1 point behind a.",
    10: "b is less than 10 points ahead of a.",
  };
  for (const [margin, verdict] of Object.entries(verdicts)) {
    await user.type("Margin", margin);
    assert.equal(await user.headline(), `${verdict} In these data it is 1.8 points ahead.`);
  }
});

test("a question that needs a baseline asks for one among a new file's groups", {}, async ({ user }) => {
  await user.open("#compare?margin=-2");
  await user.drop("three.csv", `${ARMS.replaceAll("old", "first")}third,1\nthird,0\n`);
  await user.press("won");
  await user.press("arm");
  assert.equal(await user.pointedOut(), "baseline");
  await user.press("first");
  assert.match(await user.headline(), /^test is no more than 2 points behind first\./);
});

test("a group called control, old or before is the baseline, and the page says so", {}, async ({ user }) => {
  for (const name of ["Control", "old", "before"]) {
    await dropGroups(user, ARMS.replaceAll("old", name).replaceAll("test", "After"), "won", "arm");
    assert.equal(await user.headline(), `After is ahead of ${name} by 6.5 points.`);
    await user.view.getByText(`“${name}” is the baseline because of its name`).waitFor();
    await user.drop("other.csv", "y\n1\n");
  }
  await user.open("#compare?group=new&successes=74&trials=400&group=old&successes=48&trials=400");
  assert.equal(await user.chosen("Baseline"), "Automatic: old");
  assert.equal(await user.headline(), "new is ahead of old by 6.5 points.");
});

test("grouped counts are asked for their trials", {}, async ({ user }) => {
  await user.open("#compare");
  await user.drop("counts.csv", "Variant,Visitors,Conversions\r\nA,400,48\r\nB,400,74\r\n");
  await user.press("Conversions");
  await user.press("Variant");
  assert.equal(await user.headline(), "Are these counts of successes?");
  await user.press("Counts, out of “Visitors”");
  assert.equal(await user.headline(), "B is ahead of A by 6.5 points.");
});

test("the planned split, for counts and for a file", {}, async ({ user }) => {
  async function assertChecked(first, second) {
    await user.view.getByText("sizes fit the planned split").waitFor();
    await user.type(`Share of ${first}`, "60%");
    assert.equal(await user.pointedOut(), `allocation/${second}`);
    await user.type(`Share of ${second}`, "40%");
    assert.ok((await user.warnings()).includes("sample_ratio"));
  }
  await user.open("#compare?group=a&successes=48&trials=400&group=b&successes=55&trials=400");
  await user.check("Check the planned split");
  await assertChecked("a", "b");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.press("arm");
  await assertChecked("old", "test");
});

test("a planned group that has no rows breaks the split, in a link too", {}, async ({ user, stranger }) => {
  await user.open("#compare");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.press("arm");
  await user.check("Check the planned split");
  await user.field("A planned group with no rows").fill("third");
  await user.press("Add");
  assert.ok((await user.warnings()).includes("sample_ratio"));
  const other = await stranger();
  await other.open(new URL(await user.snippet("link")).hash);
  assert.ok((await other.warnings()).includes("sample_ratio"));
});

test("the chance to be best", {}, async ({ user }) => {
  // Beta(2, 1) exceeds Beta(1, 2) with probability 5/6.
  await user.open("#compare?group=a&successes=0&trials=1&group=b&successes=1&trials=1");
  await user.check("chance to be best");
  assert.deepEqual(await user.rows("Chances"), [
    ["b", "83.3%", "83.3%"],
    ["a", "16.7%", "–"],
  ]);
});

test("a region named NA is counted, and can be kept; then every pair is compared", {}, async ({ user }) => {
  const regions = csv("region,won", ["EU,1", 5], ["EU,0", 45], ["NA,1", 30], ["NA,0", 20], ["AS,1", 6], ["AS,0", 44]);
  await dropGroups(user, regions, "won", "region");
  assert.match(await user.view.locator(".warnings").textContent(), /50 rows where “region” is “NA”/);
  await user.press("Keep “NA” as a label");
  assert.equal(await user.headline(), "The rates of the 3 groups differ, from 10.0% in EU to 60.0% in NA.");
  await user.check("Compare every pair");
  const verdicts = (await user.plotted("Differences")).map(([pair, note]) => [
    pair.includes("NA"),
    note.startsWith("Could be"),
  ]);
  assert.deepEqual(verdicts.sort(), [
    [false, true],
    [true, false],
    [true, false],
  ]);
});

test("strata undo Simpson's paradox, and subgroups show it", {}, async ({ user }) => {
  const rows = ["a,easy,1,90", "a,easy,0,10", "a,hard,1,4", "a,hard,0,16", "b,easy,1,20", "b,hard,1,30", "b,hard,0,70"];
  await dropGroups(user, ["arm,kind,won,n", ...rows].join("\n"), "won", "arm");
  await user.choose("Frequency column", "n");
  assert.equal(await user.headline(), "b is behind a by 36.7 points.");

  await user.tick("Compare within strata of", "kind");
  assert.match(await user.headline(), /10\.0 points/);
  assert.ok((await user.warnings()).includes("reversal"));
  assert.deepEqual(
    (await user.plotted("Strata")).map(([name, , change]) => `${name} ${change}`),
    ["easy +10.0 points", "hard +10.0 points"],
  );

  await user.tick("Compare within strata of", "kind");
  await user.choose("Split each group by", "kind");
  assert.deepEqual(
    (await user.plotted("Rates")).map(([name]) => name),
    ["a / easy", "a / hard", "b / easy", "b / hard"],
  );
});

test("a unit column pairs a long table", {}, async ({ user }) => {
  const outcomes = [...Array(9).fill([0, 1]), [1, 0], ...Array(10).fill([1, 1])];
  const rows = outcomes.flatMap(([a, b], item) => [`q${item},a,${a}`, `q${item},b,${b}`]);
  await dropGroups(user, ["item,model,right", ...rows].join("\n"), "right", "model");
  await user.choose("Unit column", "item");
  // 2 (1 + 10) / 2^10
  assert.match(await user.support(), /\(p = 0\.0215\)/);
  await user.type("within so many tries", "1");
  assert.equal((await user.plotted("Differences by tries"))[0][2], "+40.0 points");
  assert.deepEqual(
    (await user.plotted("Chances by tries")).map((row) => row.slice(0, 3).join(" ")),
    ["a pass@1 55.0%", "b pass@1 95.0%"],
  );
  assert.match(await user.basis(), /paired, on 20 units/);
});

test("markup in a file's names stays text", {}, async ({ user }) => {
  const [column, group] = ["<img src=x onerror=alert(1)>", "<b>a&amp;</b>"];
  await dropGroups(user, `${column},y\n${group},1\n${group},0\nb,1\nb,1\n`, "y", column);
  assert.ok((await user.headline()).includes(group));
  await user.choose("Baseline", "b");
  assert.equal((await user.rows("Comparisons"))[0][0], group);
  await user.choose("Outcome column", column);
  assert.equal(await user.view.locator("img, b, i").count(), 0);
});

test(
  "on a phone, long names stay whole and nothing needs a sideways scroll",
  { viewport: NARROW },
  async ({ page, user }) => {
    const name = (end) => `checkout_experiment_2027_spring_variant_${end}`;
    await dropGroups(user, ARMS.replaceAll("old", name("a")).replaceAll("test", name("b")), "won", "arm");
    await assertFitsWidth(page);
    assert.deepEqual(
      (await user.plotted("Rates")).map(([label]) => label),
      [name("a"), name("b")],
    );
    const overflows = (parts) => parts.filter((part) => part.scrollWidth > part.clientWidth).length;
    assert.equal(await user.view.locator(".summary, .forest, .forest .label").evaluateAll(overflows), 0);
  },
);

test(
  "on a phone, the form shows long names and counts whole, and a question is in sight",
  { viewport: NARROW },
  async ({ page, user }) => {
    await user.open("#compare");
    await user.type("Name of group 1", "checkout_experiment_2027_spring_variant_with_a_long_name");
    await user.type("Trials of group 1", "1,234,567,890");
    const isCut = (box) => box.scrollWidth > box.clientWidth || box.scrollHeight > box.clientHeight;
    for (const label of ["Name of group 1", "Trials of group 1"])
      assert.ok(!(await user.field(label).evaluate(isCut)), label);
    await user.press("Remove group 1");
    await assertFitsWidth(page);
    assert.ok(!(await user.view.locator("form").evaluate(isCut)));

    async function assertInSight() {
      const { y, height } = await user.view.locator(".headline").boundingBox();
      assert.ok(y >= 0 && y + height <= NARROW.height);
    }
    await user.drop("arms.csv", ARMS);
    await assertInSight();
    for (const column of ["won", "arm"]) {
      await user.press(column);
      await assertInSight();
    }
  },
);

test("groups with one rate are not said to run from it to itself", {}, async ({ user }) => {
  await user.open("#compare");
  await user.drop("alike.csv", "arm,won\na,1\nb,1\nc,1\n");
  await user.press("won");
  await user.press("arm");
  assert.equal(await user.headline(), "The rates of the 3 groups are all 100% in these data.");
});
