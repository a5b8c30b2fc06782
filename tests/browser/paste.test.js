// Cells as a spreadsheet puts them on the clipboard: tabs between them, CRLF after every row, and no quotes for commas.
import assert from "node:assert/strict";

import { assertAccessible, browserTests } from "./harness.js";
import { settled } from "./user.js";

const test = browserTests();
const CLIPBOARD = { permissions: ["clipboard-read", "clipboard-write"] };
const copied = (...rows) => rows.map((row) => `${[row].flat().join("\t")}\r\n`).join("");
const roles = async (user) => (await user.rows("The first rows")).map(([role, first]) => `${role} ${first}`);

test("a column keeps the blanks at its ends, and the comma in its heading", CLIPBOARD, async ({ user }) => {
  await user.open("#estimate?source=samples");
  await user.paste("Outcomes", copied("", "", 1, 0, 1, "", ""));
  assert.equal((await user.reading())["Rows used"], "3 of 7");

  await user.paste("Outcomes", copied("Clicked, yes or no", "yes", "no", "yes", ""));
  assert.match(await user.headline(), /\(2 of 3\)/);
  assert.equal((await user.reading()).Success, "“yes” in “Clicked, yes or no”");
  assert.equal((await user.reading())["Rows used"], "3 of 4");
});

test("a column of ticks is asked about", CLIPBOARD, async ({ user }) => {
  await user.open("#estimate?source=samples");
  await user.paste("Outcomes", copied("Done", "", "x", "", "x", "x", "", ""));
  await user.press("x");
  await user.press("Names of columns");
  await user.press("Count blanks as failures");
  assert.match(await user.headline(), /\(3 of 7\)/);
});

test("two columns with no header keep their first row", CLIPBOARD, async ({ page, user }) => {
  await user.open("#estimate?source=samples");
  await user.paste("Outcomes", copied(["Ann", "no"], ["Bo", "yes"], ["Cy", "yes"], ["Di", "yes"]));
  assert.equal(await user.headline(), "What is in the first row?");
  await assertAccessible(page);
  await user.press("Data");
  await user.press("x2");
  assert.match(await user.headline(), /\(3 of 4\)/);

  await user.paste("Outcomes", copied(["Ann", "lost"], ["Bo", "won"], ["Cy", "won"], ["Di", "won"]));
  assert.deepEqual((await roles(user)).slice(0, 2), ["1Names Ann", "2Data Bo"]);
  await user.press("Use as data: line 1");
  await user.press("x2");
  await user.press("won");
  assert.match(await user.headline(), /\(3 of 4\)/);
});

test("under a title, any row can be picked as the header", CLIPBOARD, async ({ page, user }) => {
  await user.open("#estimate?source=samples");
  for (const title of [
    ["", "Spring trial"],
    ["Spring trial", "14/03/2026"],
  ]) {
    await user.paste("Outcomes", copied(title, ["id", "won"], [1, 1], [2, 0], [3, 1]));
    if ((await roles(user))[1] !== "2Names id") await user.press("Use as names: line 2");
    assert.deepEqual((await roles(user)).slice(0, 3), [`1Skipped ${title[0]}`, "2Names id", "3Data 1"]);
    await user.press("won");
    assert.match(await user.headline(), /\(2 of 3\)/);
  }
  await user.field("Outcomes").press("Control+End");
  await page.keyboard.insertText("4\t1");
  await settled(page);
  assert.match(await user.headline(), /\(3 of 4\)/);
});

test("a link holds no column that is not in use", CLIPBOARD, async ({ page, user, stranger }) => {
  await user.open("#estimate?source=samples");
  await user.paste(
    "Outcomes",
    copied(["name", "won"], ['"Annabel\nSmith"', 1], ["Boris", ""], ["Cyril", 0], ["Diana", 1]),
  );
  assert.doesNotMatch(page.url(), /Annabel|Smith|Boris/);
  await user.press("won");
  assert.doesNotMatch(page.url(), /Annabel|Smith|Boris/);
  const other = await stranger();
  await other.open(new URL(await user.snippet("link")).hash);
  assert.match(await other.headline(), /\(2 of 3\)/);
  assert.deepEqual(await other.warnings(), ["missing_values"]);
});

test("deleting a paste and undoing that keeps its settings", CLIPBOARD, async ({ page, user }) => {
  await user.open("#estimate?source=samples");
  await user.paste("Outcomes", copied("state", "won", "lost", "lost"));
  await user.press("lost");
  await user.field("Outcomes").focus();
  for (const key of ["Control+a", "Delete", "Control+z"]) await page.keyboard.press(key);
  await user.choose("Confidence", "99%");
  assert.match(await user.headline(), /\(2 of 3\)/);
});
