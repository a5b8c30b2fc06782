// Many groups. The expected figures follow from the counts.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

import { assertAccessible, assertFitsWidth, browserTests, NARROW } from "./harness.js";
import { STORES } from "./tables.js";

const test = browserTests();
const names = async (user) => (await user.rows("Groups")).map(([name]) => name);

async function dropStores(user, text = STORES) {
  await user.open("#compare");
  await user.drop("stores.csv", text);
  await user.press("sales");
  await user.press("store");
  await user.press("Counts, out of “visits”");
}

test(
  "it leads with the overall rate and those that stand out, and a tiny group is not one",
  {},
  async ({ page, user }) => {
    await dropStores(user);
    // 7,236 of 71,105
    assert.equal(
      await user.headline(),
      "The overall rate is 10.2%. Leeds and York are above the rest. Hull is below the rest.",
    );
    const marked = await page.evaluate(() =>
      globalThis.Chart.getChart(document.querySelector("#compare-view canvas"))
        .data.datasets.slice(0, 3)
        .map(({ data }) => (data.length > 2 ? data.length : data.map(({ x, y }) => [x, y]))),
    );
    assert.deepEqual(marked, [
      [
        [1000, 0.2],
        [2000, 0.16],
      ],
      [[1500, 0.04]],
      36,
    ]);
    await user.view.getByText("1 small group lies off the scale").waitFor();
    assert.deepEqual((await names(user)).slice(0, 3), ["Leeds", "York", "Hull"]);
    await assertAccessible(page);

    await user.press("Rate");
    const [kiosk] = await user.rows("Groups");
    assert.deepEqual(kiosk.slice(0, 2), ["Kiosk", "Could be chance"]);
    assert.ok(parseFloat(kiosk[2]) < 15 && parseFloat(kiosk[3]) === 40);
    await user.press("Rate");
    assert.deepEqual((await names(user)).slice(0, 2).sort(), ["Hull", "store 1"]);
    await user.view.getByText("The first 10 of 40.").waitFor();
    await user.press("Show all");
    assert.equal((await names(user)).length, 40);

    await user.check("Compare every pair");
    assert.match((await user.rows("Groups"))[0][1], /^1 to \d+$/);
    assert.match(await user.headline(), /Leeds is ahead of \d+ of the 39 others\. Hull is behind \d+ of/);
    await user.uncheck("Compare every pair");
    await user.choose("Baseline", "Hull");
    assert.match(await user.headline(), /^Leeds, York, .* more are ahead of Hull\.$/);
  },
);

test("the table downloads whole, and a label stays text", { viewport: NARROW }, async ({ page, user }) => {
  await dropStores(user, `${STORES}=1+1,1,10\n007,1,10\nSEPT2,1,10\n"Zoë ""Z"", Jr",1,10\n`);
  await assertFitsWidth(page);
  const fairRate = await user.view.locator(".sortable tbody td:nth-child(3)").first().boundingBox();
  assert.ok(fairRate.x + fairRate.width < NARROW.width - 32);
  await user.press("Group");
  const [download] = await Promise.all([page.waitForEvent("download"), user.press("Download as CSV")]);
  const lines = readFileSync(await download.path(), "utf8")
    .trimEnd()
    .split("\r\n");
  assert.equal(lines.length, 45);
  assert.match(lines[0], /^\ufeff"group","verdict",.*"fair_rate",.*"trials","successes"$/);
  for (const start of [`"'=1+1",`, `"'007",`, `"'SEPT2",`, `"Zoë ""Z"", Jr",`, `"Leeds","Above the rest",`])
    assert.ok(
      lines.some((line) => line.startsWith(start)),
      start,
    );
  assert.match(
    lines.find((line) => line.includes("Leeds")),
    /,0\.2,.*,1000,200$/,
  );
});

test(
  "a link gives the same answer, and units get intervals in place of the funnel",
  {},
  async ({ page, user, stranger }) => {
    await dropStores(user);
    const other = await stranger();
    await other.open(new URL(await user.snippet("link")).hash);
    assert.equal(await other.headline(), await user.headline());

    await page.bringToFront();
    await user.drop("stores.csv", STORES + STORES.slice(STORES.indexOf("\n") + 1));
    await user.choose("Unit column", "Each row is a unit");
    assert.match(await user.headline(), /^The overall rate is 10\.2%\. The rates of the 40 groups/);
    assert.equal((await user.plotted("Rates"))[0][0], "Kiosk");
    assert.equal(await user.view.locator("canvas").count(), 0);
    assert.equal((await names(user)).length, 10);
  },
);
