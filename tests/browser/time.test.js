// A rate over time. The expected figures follow from the counts.
import assert from "node:assert/strict";

import { assertAccessible, assertFitsWidth, browserTests, NARROW } from "./harness.js";
import { january } from "./tables.js";

const test = browserTests();

async function dropErrors(user, text, group) {
  await user.drop("errors.csv", text);
  await user.press("errors");
  if (group) await user.press(group);
  await user.press("Counts, out of “calls”");
}

test(
  "a column of dates gives the change and its day, in any zone",
  { timezoneId: "America/Los_Angeles" },
  async ({ page, user }) => {
    await user.open();
    await dropErrors(user, `day,errors,calls\n${january((day) => (day < 21 ? 10 : 31))}`);
    await user.press("Show it over time");
    assert.equal(await user.headline(), "The rate rose from 1.0% to 3.1% on 21 January.");
    assert.deepEqual(
      (await user.rows("Segments")).map((row) => row.slice(0, 2)),
      [
        ["1 Jan to 20 Jan", "20,000"],
        ["21 Jan to 31 Jan", "11,000"],
      ],
    );
    const dots = await page.evaluate(
      () => globalThis.Chart.getChart(document.querySelector("canvas")).data.datasets[0].data,
    );
    assert.deepEqual([dots.length, dots[20]], [31, { x: Date.UTC(2026, 0, 21), y: 0.031 }]);
    await assertAccessible(page);

    await user.choose("Period", "By month");
    assert.match(await user.support(), /All trials fall in one month/);
  },
);

test(
  "dates that read in two ways are asked about, and a steady rate is called so",
  { viewport: NARROW },
  async ({ page, user }) => {
    await user.open();
    await dropErrors(user, "day;errors;calls\r\n03/04/2026;10;1000\r\n04/04/2026;12;1000\r\n05/04/2026;9;1000\r\n");
    await user.choose("Time column", "day");
    assert.equal(await user.headline(), "How are these times written?");
    await user.press("Day first");
    assert.match(await user.headline(), /\(31 of 3,000\)\. No change was found over 3 days\.$/);
    assert.equal((await user.rows("Periods"))[0][0], "3 April");
    await assertFitsWidth(page);
  },
);

test("two groups give the difference so far", {}, async ({ user }) => {
  await user.open("#compare");
  const rows = january(() => 20, "control,") + january((day) => (day < 11 ? 20 : 51), "b,");
  await dropErrors(user, `arm,day,errors,calls\n${rows}`, "arm");
  await user.press("Show it over time");
  // 21 days of 31 more errors, in 31,000 calls.
  assert.match(await user.headline(), /^b is ahead of control by 2\.10 points\.$/);
  const soFar = await user.rows("The difference so far");
  assert.match(soFar[9].join(" "), /^10 January 0 \(/);
  assert.match(soFar[30].join(" "), /^31 January \+2\.10 \(/);
  assert.ok((await user.warnings()).includes("changed"));
  await user.view.getByText("It rose from 2.0% to 5.1% on 11 January.").waitFor();
  await user.check("I may stop early");
  assert.match(await user.headline(), /^You may stop\./);
});
