// The expected figures are from tests/reference/page.py, or follow from the counts.
import assert from "node:assert/strict";

import { assertAccessible, browserTests, NARROW } from "./harness.js";
import { csv } from "./tables.js";

const test = browserTests();
const terms = async (user) => (await user.rows("Coefficients")).map(([name]) => name);

async function dropTable(user, text, outcome) {
  await user.open("#regress");
  await user.drop("table.csv", text);
  await user.press(outcome);
}

test("opens on what bears on the outcome, with odds ratios", {}, async ({ user }) => {
  await user.open("#regress");
  assert.equal(
    await user.headline(),
    "The chance of passed rises with hours and is higher with tutor=private than with group.",
  );
  assert.match(await user.support(), /1 more in hours goes with a chance 6\.6 points higher .*\+5\.6 to \+7\.5/);
  assert.deepEqual(await terms(user), ["intercept", "hours", "tutor=none", "tutor=private"]);
  assert.deepEqual((await user.rows("Coefficients"))[1], [
    "hours",
    "1.53",
    "1.31 to 1.78",
    "4.54e-8",
    "0.422",
    "0.0772",
  ]);
  assert.deepEqual((await user.rows("Columns"))[1], ["tutor", "Bears on it", "0.0231"]);
  assert.deepEqual(await user.warnings(), []);
  assert.equal((await user.reading())["Reference levels"], "“group” in “tutor”");

  await user.choose("Intervals", "Likelihood");
  assert.notEqual((await user.rows("Coefficients"))[1][2], "1.31 to 1.78");
  await user.tick("Columns to leave out", "tutor");
  assert.deepEqual(
    (await user.rows("Coefficients")).map((row) => row[4]),
    ["−2.97", "0.369"],
  );
});

test("a factor matters though neither level differs from a reference in the middle", {}, async ({ user }) => {
  await dropTable(
    user,
    csv("site,y", ["a,1", 50], ["a,0", 50], ["b,1", 38], ["b,0", 62], ["c,1", 62], ["c,0", 38]),
    "y",
  );
  assert.equal(await user.headline(), "The chance of y depends on site.");
  const changes = async () => (await user.plotted("Effects")).map((row) => row.slice(0, 3).join(" "));
  assert.deepEqual(await changes(), ["site=b against a −12.0 points", "site=c against a +12.0 points"]);

  await user.choose("Reference level of site", "b");
  assert.deepEqual(await changes(), ["site=a against b +12.0 points", "site=c against b +24.0 points"]);
  // 50 / 38 and 62 / 38
  assert.deepEqual(
    (await user.rows("Risk ratios")).map((row) => row[1]),
    ["1.32", "1.63"],
  );
  await user.uncheck("Show effects");
  assert.deepEqual(await changes(), []);
});

test("numbers as categories, and an interaction", {}, async ({ user }) => {
  // The odds of success are 1 to 3 in three of the four cells, and 3 to 1 in the last.
  const cell = (prefix, successes) => [
    [`${prefix},1`, successes],
    [`${prefix},0`, 40 - successes],
  ];
  await dropTable(
    user,
    csv("dose,sex,y", ...cell("5,f", 10), ...cell("5,m", 10), ...cell("10,f", 10), ...cell("10,m", 30)),
    "y",
  );
  await user.tick("Numbers that are categories", "dose");
  await user.choose("Add an interaction", "dose:sex");
  assert.deepEqual((await user.rows("Coefficients")).at(-1).slice(0, 2), ["dose=10:sex=m", "9.00"]);
  assert.match(await user.headline(), /higher with dose=10 than with 5.*depends on dose × sex/);

  await user.tick("Columns to leave out", "sex");
  assert.deepEqual(await terms(user), ["intercept", "dose=10"]);
  await user.tick("Columns to leave out", "sex");
  assert.equal((await terms(user)).length, 4);
  await user.tick("Interactions", "dose:sex");
  assert.equal((await terms(user)).length, 3);
});

test("a mostly empty column is named, with the rows that it costs", {}, async ({ user }) => {
  const rows = Array.from(
    { length: 300 },
    (_, row) => `${row % 7},${row < 23 ? row % 5 : ""},${Number(row % 3 === 0)}`,
  );
  await dropTable(user, ['x,"income, net",y', ...rows].join("\n"), "y");
  assert.match(await user.view.locator(".warnings").textContent(), /277 rows where “income, net” is blank/);
  assert.equal((await user.reading())["Rows used"], "23 of 300");
  await user.tick("Columns to leave out", "income, net");
  assert.equal((await user.reading())["Rows used"], "300 of 300");
});

test("where a mostly empty column leaves too few rows, it is the one that is blamed", {}, async ({ user }) => {
  const rows = Array.from(
    { length: 300 },
    (_, row) =>
      `${row % 7},${"abc"[row % 3]},${row < 6 ? (row * 7) % 5 : ""},${Number(row % 7 > 2 + (row > 6 ? row % 4 : 0))}`,
  );
  await dropTable(user, ["x,site,income,y", ...rows].join("\n"), "y");
  assert.match(await user.advice(), /^Column “income” is empty in 294 of 300 rows\./);
  await user.press("Leave out “income”");
  assert.equal((await user.reading())["Rows used"], "300 of 300");
});

test("a column that filters stays in the model, whatever its name and labels hold", {}, async ({ user }) => {
  const cells = ['"Paris, TX"', "Paris", "TX"].flatMap((city, index) => [
    [`${city},1`, 10 + 10 * index],
    [`${city},0`, 30 - 10 * index],
  ]);
  await dropTable(user, csv("q1: city,y", ...cells), "y");
  await user.choose("Filter the rows by", "q1: city");
  for (const city of ["Paris, TX", "TX"]) await user.tick("Only rows where q1: city is", city);
  assert.deepEqual((await user.rows("Coefficients"))[1].slice(0, 2), ["q1: city=TX", "9.00"]);
  await user.choose("Reference level of q1: city", "TX");
  assert.deepEqual((await user.rows("Coefficients"))[1].slice(0, 2), ["q1: city=Paris, TX", "0.111"]);
});

test("an effect is given for a step that fits its column", {}, async ({ user }) => {
  await dropTable(
    user,
    csv("dose,y", ["0,1", 20], ["0,0", 80], ["0.15,1", 50], ["0.15,0", 50], ["0.3,1", 80], ["0.3,0", 20]),
    "y",
  );
  // The slope of the log odds is log(4) / 0.15, and the mean of p (1 - p) is 0.19.
  assert.match(await user.support(), /0\.1 more in dose goes with a chance 17\.6 points higher/);
});

test("separation is explained, and a button fits with Firth's penalty", {}, async ({ page, user }) => {
  await user.open("#regress");
  await user.press("separated doses");
  assert.match(await user.headline(), /separated/);
  assert.match(await user.advice(), /“dose”/);
  await assertAccessible(page);

  await user.press("Fit with Firth's penalty");
  assert.equal(await user.chosen("Penalty"), "Firth");
  assert.equal(await user.headline(), "The chance of responded rises with dose.");
  assert.match(await user.basis(), /penalised/);
  await user.press("exams");
  assert.equal(await user.chosen("Penalty"), "None");
});

test("numbers that could be thousands ask for the decimal mark", {}, async ({ user }) => {
  await dropTable(user, 'x,y\n"1,234",0\n"1,234",1\n"1,234",0\n"2,234",1\n"2,234",0\n"2,234",1\n', "y");
  assert.equal(await user.pointedOut(), "decimal");
  await user.press("Comma: 1,5");
  assert.equal((await user.rows("Coefficients"))[1][1], "4.00");
});

test("a collinear column, which may be an offset", {}, async ({ user }) => {
  // The odds are 1 to 2 at x = 0 and 2 to 1 at x = 1.
  await dropTable(user, "x,<b>twice</b>,y\n0,0,0\n0,0,0\n0,0,1\n1,2,1\n1,2,1\n1,2,0", "y");
  const [, x, twice] = await user.rows("Coefficients");
  assert.equal(x[1], "4.00");
  assert.deepEqual(twice, ["<b>twice</b>", "–", "–", "–", "collinear", "–"]);
  assert.ok((await user.warnings()).includes("collinear"));
  assert.equal(await user.view.locator("b").count(), 0);

  // log 4 - 2
  await user.choose("Offset column", "<b>twice</b>");
  assert.equal((await user.rows("Coefficients"))[1][4], "−0.614");
});

test("a stray word and a column of identifiers are each settled by a click", {}, async ({ user }) => {
  const rows = Array.from(
    { length: 200 },
    (_, row) => `u${row},${row === 9 ? "five" : row % 7},${Number(row % 3 === 0)}`,
  );
  await dropTable(user, ["id,hours,passed", ...rows].join("\n"), "passed");
  for (let step = 0; step < 2; step++) {
    assert.ok(!(await user.isRed()));
    await user.press(/^(Treat “five” as missing|Leave out “id”)$/);
  }
  assert.deepEqual(await terms(user), ["intercept", "hours"]);
  assert.equal((await user.reading())["Rows used"], "199 of 200");
});

test("nested keys are columns, and one that cannot be used is offered to leave out", {}, async ({ user }) => {
  const record = (row) => ({ doc: { size: row % 7, tags: ["a", "b"] }, note: null, score: { ok: row % 3 === 0 } });
  await user.open("#regress");
  await user.drop("run.jsonl", Array.from({ length: 60 }, (_, row) => JSON.stringify(record(row))).join("\n"));
  await user.press("score.ok");
  assert.ok(!(await user.isRed()));
  await user.press("Leave out “doc.tags”");
  await user.press("Leave out “note”");
  assert.deepEqual(await terms(user), ["intercept", "doc.size"]);
  await user.tick("Columns to leave out", "doc.size");
  assert.equal(await user.headline(), "No column is left");
});

test("Firth's penalty is not offered where it would be refused", {}, async ({ user }) => {
  const rows = Array.from({ length: 60 }, (_, row) => `${row},${row % 20},${Number(row > 30)}`);
  await dropTable(user, ["x,user,y", ...rows].join("\n"), "y");
  const offer = user.view.getByRole("button", { name: "Fit with Firth's penalty" });
  assert.equal(await offer.count(), 1);
  await user.choose("Unit column", "user");
  assert.match(await user.headline(), /separated/);
  assert.equal(await offer.count(), 0);
});

test("on a phone, the odds ratios' intervals are in sight", { viewport: NARROW }, async ({ user }) => {
  await user.open("#regress");
  const frame = await user.view.getByRole("group", { name: "Coefficients" }).boundingBox();
  const interval = await user.view.locator(".ratio-interval").last().boundingBox();
  assert.ok(interval.x + interval.width <= frame.x + frame.width);
});

test("an interaction that could be chance does not hide an effect", {}, async ({ user }) => {
  const cells = ["p", "q"].flatMap((site) => [
    [`a,${site},1`, 30],
    [`a,${site},0`, 70],
    [`b,${site},1`, 46],
    [`b,${site},0`, 54],
  ]);
  await dropTable(user, csv("arm,site,k", ...cells), "k");
  await user.choose("Add an interaction", "arm:site");
  assert.equal(await user.headline(), "The chance of k is higher with arm=b than with a.");
  assert.match(await user.support(), /16\.0 points higher/);
  assert.equal((await user.rows("Columns"))[2][1], "Could be chance");
});

test("a level called old is the reference, unless its rows are left out", {}, async ({ user }) => {
  await dropTable(user, csv("arm,y", ["old,1", 30], ["old,0", 70], ["new,1", 60], ["new,0", 40]), "y");
  assert.equal(await user.headline(), "The chance of y is higher with arm=new than with old.");
  assert.equal((await user.reading())["Reference levels"], "“old” in “arm”, because of its name");
  await user.choose("Reference level of arm", "new");
  assert.equal((await user.reading())["Reference levels"], "“new” in “arm”");

  await user.drop("other.csv", csv("arm,y", ["old,", 9], ["a,1", 30], ["a,0", 70], ["b,1", 60], ["b,0", 40]));
  await user.press("y");
  assert.equal((await user.reading())["Reference levels"], "“a” in “arm”");
});

test("identifiers that would make too many terms are called so", {}, async ({ user }) => {
  const rows = Array.from({ length: 3000 }, (_, row) => `u${row % 600},${row % 7},${row % 2}`);
  await dropTable(user, `user,x,y\n${rows.join("\n")}\n`, "y");
  assert.match(await user.advice(), /“user” has so many different values that it looks like identifiers/);
});
