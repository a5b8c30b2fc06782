// No input is lost, and no setting outlives what it was set for.
import assert from "node:assert/strict";
import { utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";

import { browserTests, temporaryDirectory } from "./harness.js";
import { ARMS, csv } from "./tables.js";
import { settled } from "./user.js";

const test = browserTests();
const names = async (user) => (await user.plotted("Rates")).map(([name]) => name);

test("a baseline stays through a new name, new counts, a removal and a visit to Pairs", {}, async ({ user }) => {
  const assertBaseline = async (name) => {
    assert.equal(await user.chosen("Baseline"), name);
    const marked = (await user.plotted("Rates")).filter(([, note]) => note.endsWith("baseline"));
    assert.deepEqual(
      marked.map(([label]) => label),
      [name],
    );
  };
  await user.open("#compare");
  await user.choose("Baseline", "new wording");
  await user.type("Name of group 3", "plain");
  await assertBaseline("plain");

  await user.type("Successes of group 3", "");
  await user.type("Trials of group 3", "");
  assert.equal(await user.headline(), "One more number");
  await user.type("Successes of group 3", "5");
  await user.type("Trials of group 3", "50");
  await assertBaseline("plain");

  await user.type("Name of group 1", "");
  await user.type("Name of group 3", "");
  await user.press("Remove group 1");
  await assertBaseline("Group 3");

  await user.check("Pairs");
  await user.check("Counts");
  await assertBaseline("Group 3");
});

test("a double click removes one group, and it can be brought back", {}, async ({ page, user }) => {
  await user.open("#compare");
  await user.view.getByRole("button", { name: "Remove group 1" }).dblclick();
  await settled(page);
  assert.deepEqual(await names(user), ["new layout", "new wording"]);
  await user.press("Bring back control");
  assert.deepEqual(await names(user), ["control", "new layout", "new wording"]);
  assert.equal(await user.chosen("Baseline"), "Automatic: control");
});

test("a success label belongs to its table, and is shown", {}, async ({ user }) => {
  const ones = csv("y", ["1", 20], ["0", 80]);
  for (const give of [user.drop, (_, text) => user.type("Outcomes", text)]) {
    await user.open("#estimate?source=samples");
    await give("answers.csv", csv("said", ["Yes", 3], ["No", 7]));
    await user.tick("Counts as a success", "No");
    assert.match(await user.headline(), /\(7 of 10\)/);
    assert.equal((await user.reading()).Success, "“No” in “said”");

    await give("answers.csv", csv("said", ["Yes", 4], ["No", 6]));
    assert.match(await user.headline(), /\(4 of 10\)/);

    await give("other.csv", ones);
    assert.match(await user.headline(), /\(20 of 100\)/);
    assert.equal((await user.reading()).Success, "“1” in “y”");
  }
});

test("a file that is edited and chosen again gives the new result, with its columns", {}, async ({ t, page, user }) => {
  const path = join(temporaryDirectory(t), "runs.csv");
  async function choose() {
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), user.view.locator(".drop").click()]);
    // A browser reports no change if the input still holds the same path.
    assert.equal(await user.view.locator("[type=file]").inputValue(), "");
    await chooser.setFiles(path);
    await settled(page);
  }
  await user.open("#estimate?source=file");
  writeFileSync(path, "id,y\n1,1\n2,0\n");
  await choose();
  await user.press("y");
  assert.match(await user.headline(), /\(1 of 2\)/);

  writeFileSync(path, "id,y\n1,1\n2,0\n3,1\n");
  utimesSync(path, 1e9, 1e9);
  await user.choose("Confidence", "99%");
  assert.equal(await user.headline(), "Choose the file again");
  await choose();
  assert.match(await user.headline(), /\(2 of 3\)/);
});

test("a file stays through another view and Back", {}, async ({ user }) => {
  await user.open("#estimate?source=file");
  await user.visit("Compare");
  await user.visit("Estimate");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.visit("Plan");
  for (const view of ["estimate", "compare", "estimate"]) await user.goBackTo(view);
  assert.match(await user.headline(), /\(122 of 800\)/);
  assert.equal((await user.reading())["Rows used"], "800 of 800");
  await user.choose("Confidence", "99%");
  assert.equal(await user.chosen("Outcome column"), "won");
});

test("Back from one link to another shows the first again", {}, async ({ page, user }) => {
  await user.open("#estimate?successes=1&trials=4");
  await user.open("#estimate?successes=3&trials=4");
  await page.goBack();
  await user.view.locator(".headline").getByText("25.0%").waitFor();
});

test("a reload keeps the inputs of every source and view", {}, async ({ user }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "1 0 0 ".repeat(3000));
  await user.visit("Compare");
  await user.type("Name of group 1", "mine");
  await user.check("Pairs");
  await user.type("Both", "7");
  await user.reload();
  assert.equal(await user.field("Both").inputValue(), "7");
  await user.check("Counts");
  assert.equal(await user.chosen("Baseline"), "Automatic: mine");
  await user.visit("Estimate");
  assert.equal((await user.reading())["Rows used"], "9,000 of 9,000");
});

test("after a reload a file's counts stay, and its settings wait for it", {}, async ({ user }) => {
  await user.open();
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.reload();
  assert.match(await user.headline(), /\(122 of 800\)/);
  await user.view.getByText("These are the counts of arms.csv").waitFor();
  await user.drop("arms.csv", ARMS);
  assert.equal((await user.reading())["Rows used"], "800 of 800");
});

test("a reload on a file's result leaves the typed groups alone", {}, async ({ user }) => {
  await user.open("#compare");
  await user.type("Name of group 2", "mine");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.press("arm");
  await user.reload();
  assert.equal(await user.headline(), "test is ahead of old by 6.5 points.");
  await user.check("Counts");
  assert.deepEqual(await names(user), ["control", "mine", "new wording"]);
});

test("an example sets a pasted table aside, with its settings", {}, async ({ user }) => {
  await user.open("#regress");
  const table = "arm,won\nold,1\nold,0\ntest,1\ntest,0\n";
  await user.type(/^Table/, table);
  await user.press("won");
  const mine = await user.headline();
  await user.press("separated doses");
  await user.press("exams");
  assert.notEqual(await user.headline(), mine);
  await user.press("Back to your table");
  assert.equal(await user.field(/^Table/).inputValue(), table);
  assert.equal(await user.headline(), mine);
});
