// The main paths in Firefox. The other files, in Chromium, say where the figures come from.
import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { assertFitsWidth, browserTests, NARROW, startFirefox, temporaryDirectory } from "./harness.js";
import { ARMS, january, STORES } from "./tables.js";
import { settled } from "./user.js";

const test = browserTests(startFirefox);

test("each view answers, and fits a phone", { viewport: NARROW }, async ({ page, user }) => {
  const headlines = {
    Compare: /^new layout is ahead of control by 6\.5 points/,
    Plan: /^You need [\d,]+ trials in each group/,
    Regress: /^The chance of passed rises with hours/,
    Simulate: /^Over 10,000 samples/,
    Estimate: /^The rate is 80\.0%/,
  };
  await user.open();
  for (const [tab, headline] of Object.entries(headlines)) {
    await user.visit(tab);
    assert.match(await user.headline(), headline);
    await assertFitsWidth(page);
  }
  await user.visit("Compare");
  await user.type("Name of group 1", "checkout_experiment_2027_spring_variant_with_a_long_name");
  assert.ok(await user.field("Name of group 1").evaluate((box) => box.scrollHeight <= box.clientHeight));
});

test("a file is compared, and stays through another view and Back", {}, async ({ t, user }) => {
  const path = join(temporaryDirectory(t), "arms.csv");
  writeFileSync(path, ARMS.replaceAll("\n", "\r\n"));
  await user.open("#compare?source=file");
  await user.chooseFile(path);
  await user.press("won");
  await user.press("arm");
  await user.visit("Plan");
  await user.goBackTo("compare");
  await user.choose("Baseline", "test");
  assert.equal(await user.headline(), "old is behind test by 6.5 points.");
  assert.equal((await user.reading())["Rows used"], "800 of 800");
});

test("a paste is read, and typed groups stay through a double click and a reload", {}, async ({ page, user }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "state\nwon\n\nlost\nlost\n");
  await user.press("won");
  assert.match(await user.headline(), /\(1 of 3\)/);

  await user.visit("Compare");
  await user.view.getByRole("button", { name: "Remove group 1" }).dblclick();
  await settled(page);
  await user.check("Pairs");
  await user.reload();
  await user.check("Counts");
  assert.deepEqual(
    (await user.plotted("Rates")).map(([name]) => name),
    ["new layout", "new wording"],
  );
});

test("two files make many groups, and dates a change", {}, async ({ t, user }) => {
  const directory = temporaryDirectory(t);
  function saved(name, text) {
    writeFileSync(join(directory, name), text);
    return join(directory, name);
  }
  await user.open("#compare?source=file");
  await user.chooseFile([saved("north.csv", STORES), saved("south.csv", "store,sales,visits\nBath,300,1000\n")]);
  for (const answer of ["sales", "store", "Counts, out of “visits”"]) await user.press(answer);
  assert.match(await user.headline(), /Bath, Leeds and York are above the rest/);
  await user.press("Group");
  assert.equal((await user.rows("Groups"))[0][0], "Bath");

  await user.open("#estimate?source=file");
  await user.chooseFile(saved("errors.csv", `day,errors,calls\n${january((day) => (day < 21 ? 10 : 31))}`));
  for (const answer of ["errors", "Counts, out of “calls”", "Show it over time"]) await user.press(answer);
  assert.equal(await user.headline(), "The rate rose from 1.0% to 3.1% on 21 January.");
});
