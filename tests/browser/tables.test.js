// Files as people have them, and the controls that settle what is unclear in one.
import assert from "node:assert/strict";
import { gzipSync } from "node:zlib";

import { assertAccessible, browserTests } from "./harness.js";
import { csv } from "./tables.js";
import { settled } from "./user.js";

const test = browserTests();

/** Names with an underscore, a field with its value, and the other marks of a message for programmers. */
const API_TERMS = /\w_\w|\w=|`|Content-Type|query string|\b(na|skip|charset|header|cluster|null)\b/;

/** The page asks a question that is not red, in its own words, and points at the control that answers it. */
async function assertAsks(user, title, control) {
  assert.equal(await user.headline(), title);
  assert.doesNotMatch(await user.advice(), API_TERMS);
  assert.equal(await user.pointedOut(), control);
  assert.ok(!(await user.isRed()));
}

test("Excel's CSV UTF-8, with labels to pick from", {}, async ({ page, user }) => {
  await user.open();
  await user.drop("visits.csv", "\ufeffprice;clicked;plan\r\n1,5;Yes;paid\r\n2,5;No;free\r\n3,0;Yes;free\r\n");
  await assertAsks(user, "Pick a column", "outcome");
  await user.press("clicked");
  assert.match(await user.headline(), /\(2 of 3\)/);
  assert.match((await user.reading()).Format, /semicolons/);

  await user.choose("Outcome column", "plan");
  await assertAsks(user, "Which label is a success?", "success");
  await assertAccessible(page);
  await user.press("paid");
  assert.match(await user.headline(), /\(1 of 3\)/);
  assert.ok(await user.chip("Counts as a success", "paid").isChecked());
});

test("Excel's plain CSV and its Unicode text ask for the character set", {}, async ({ user }) => {
  await user.open();
  await user.drop("plain.csv", Buffer.from("id,state\r\n1,réussi\r\n2,échoué\r\n3,réussi\r\n", "latin1"));
  await user.press("state");
  await assertAsks(user, "Which character set is the file in?", "charset");
  await user.press("Western (Windows)");
  await user.press("réussi");
  assert.match(await user.headline(), /\(2 of 3\)/);

  await user.drop("unicode.txt", Buffer.from("\ufeffid\tgagné\r\n1\tTRUE\r\n2\tFALSE\r\n", "utf16le"));
  await assertAsks(user, "Which character set is the file in?", "charset");
  await user.press("Unicode text (UTF-16)");
  await user.press("gagné");
  assert.match(await user.headline(), /\(1 of 2\)/);

  await user.drop("nothing.csv", "");
  assert.equal(await user.headline(), "The file is empty");
  await user.drop("book.xlsx", "PK");
  assert.equal(await user.headline(), "Save it as CSV");
});

test("a pivot table: the column of trials, and a row of totals", {}, async ({ user }) => {
  await user.open();
  await user.drop("pivot.csv", 'Row Labels,won,shown\r\na,20,"1,000"\r\nb,30,500\r\nGrand Total,50,"1,500"\r\n');
  await user.press("won");
  await user.press("Counts, out of “shown”");
  assert.equal(await user.chosen("Column of trials"), "shown");
  await assertAsks(user, "Skip this line?", "skip");
  await user.press("Skip line 4");
  assert.match(await user.headline(), /\(50 of 1,500\)/);

  await user.type("Lines to skip", "");
  await user.press("It is no total: count every row");
  assert.match(await user.headline(), /\(100 of 3,000\)/);
  assert.match((await user.reading()).Totals, /^Every row is counted/);
});

test("a total that has no line to skip is left out at one press", {}, async ({ user }) => {
  const records = (last) =>
    JSON.stringify([
      { shop: "a", won: 10, shown: 100 },
      { shop: "b", won: 20, shown: 100 },
      { shop: last, won: 30, shown: 200 },
    ]);
  const parts = ["shop,won,shown\na,4,50\nb,5,50\nTotal,9,100\n", "shop,won,shown\na,6,50\nc,15,50\nTotal,21,100\n"];
  for (const [files, label, filtered] of [
    [["total.json", records("Total")], "“Total”", "1 row: “Total” in “shop”"],
    [["rollup.json", records(null)], "blank", "1 row: blanks in “shop”"],
    [["may.csv", parts[0], "june.csv", parts[1]], "“Total”", "2 rows: “Total” in “shop”"],
  ]) {
    await user.open();
    await user.drop(...files);
    await user.press("won");
    await user.press("Counts, out of “shown”");
    assert.match(await user.advice(), /would count everything twice/);
    await user.press(`Leave out the rows where “shop” is ${label}`);
    assert.match(await user.headline(), /\(30 of 200\)/);
    assert.equal((await user.reading())["Filtered out"], filtered);
  }
});

test("subtotals are skipped at one press, or filtered out where they are many", {}, async ({ user }) => {
  async function dropParts(parts) {
    await user.open();
    await user.drop(`parts-${parts}.csv`, `item,won,shown\n${"a,20,100\nb,30,100\nSubtotal,50,200\n".repeat(parts)}`);
    await user.press("won");
    await user.press("Counts, out of “shown”");
  }
  await dropParts(2);
  await user.press("Skip lines 4 and 7");
  assert.match(await user.headline(), /\(100 of 400\)/);

  await dropParts(101);
  await assertAsks(user, "Which rows are to be used?", "where/column");
});

test("a column of frequencies that was taken for trials", {}, async ({ user }) => {
  await user.open();
  await user.drop("tally.csv", "passed,n\nyes,30\nno,10\n");
  await user.press("passed");
  await user.choose("Column of trials", "n");
  await assertAsks(user, "Is this how often each row occurred?", "frequency");
  await user.press("Take “n” as the frequency");
  assert.match(await user.headline(), /\(30 of 40\)/);
  assert.equal(await user.chosen("Frequency column"), "n");
});

test("a first row that may be data, cells split by spaces, and a broken quote", {}, async ({ user }) => {
  await user.open();
  await user.drop("bare.csv", "0\n1\n1\n0\n");
  await assertAsks(user, "What is in the first row?", "header");
  await user.press("Data");
  assert.match(await user.headline(), /\(2 of 4\)/);

  await user.drop("spaces.txt", "id won\n1 1\n2 0\n3 1\n");
  await user.press("These are columns, split by spaces");
  assert.equal(await user.chosen("Cells are split by"), "Spaces");
  await user.press("won");
  assert.match(await user.headline(), /\(2 of 3\)/);

  await user.drop("open quote.csv", 'y\n1\n"0\n');
  assert.match(await user.errorOf("open quote.csv"), /^line 3 opens a quote/);
});

test("a third label is a success, a failure or missing", {}, async ({ user }) => {
  await user.open();
  await user.drop("deals.csv", csv("id,state", ["1,won", 3], ["2,lost", 5], ["3,open", 2]));
  await user.press("state");
  assert.match(await user.advice(), /^Column “state” holds “lost”, “won” and “open”\./);
  await user.press("won");
  await assertAsks(user, "What do the other labels count as?", "failure");
  await user.press("Count every other label as a failure");
  assert.match(await user.headline(), /\(3 of 10\)/);
  await user.tick("Counts as a success", "open");
  assert.match(await user.headline(), /\(5 of 10\)/);

  await user.tick("Counts as a success", "open");
  await user.type("Texts that mean a missing value", "open");
  assert.match(await user.headline(), /\(3 of 8\)/);
  assert.match((await user.reading())["Left out"], /^2 rows where “state” is “open”/);
});

test("JSON Lines, plain and gzipped, with a filter of its rows", {}, async ({ user }) => {
  const record = (task, ok) => `${JSON.stringify({ task, score: { ok } })}\n`;
  const lines = record("sums", true) + record("sums", false) + record("a, b", true) + record("maps", true);
  await user.open();
  for (const [name, content] of [
    ["run.jsonl", lines],
    ["run.jsonl.gz", gzipSync(lines)],
  ]) {
    await user.drop(name, content);
    await user.press("score.ok");
    assert.match(await user.headline(), /\(3 of 4\)/);
    assert.equal((await user.reading()).Format, "JSON Lines");
  }
  await user.choose("Filter the rows by", "task");
  await user.tick("Only rows where task is", "sums");
  assert.match(await user.headline(), /\(1 of 2\)/);
  await user.tick("Only rows where task is", "a, b");
  assert.match(await user.headline(), /\(2 of 3\)/);
  assert.match((await user.reading())["Filtered out"], /^1 row: “.+” in “/);
});

test("a unit column widens the interval, and units can be counted once", {}, async ({ user }) => {
  // Of 20 users with 4 trials each, 5 always succeed, 5 once, and 10 never.
  const successesOf = (user) => [4, 1, 0, 0][user % 4];
  const rows = Array.from(
    { length: 80 },
    (_, row) => `u${row % 20},${Number(row / 20 < successesOf(row))},${1 + Number(row % 4 === 0)}`,
  );
  const lowerBound = async () => Number((await user.support()).match(/between ([\d.]+)%/)[1]);
  await user.open();
  await user.drop("users.csv", ["user,won,w", ...rows].join("\n"));
  await user.press("won");
  const independent = await lowerBound();

  await user.choose("Unit column", "user");
  assert.match(await user.headline(), /\(25 of 80\)/);
  assert.ok((await lowerBound()) < independent - 5);
  assert.match((await user.reading()).Units, /^20 units/);
  assert.doesNotMatch(await user.view.locator(".summary").textContent(), /exact/i);
  assert.doesNotMatch(await user.chosen("Interval method"), /exact/i);
  await user.view.getByText("A link cannot carry this table").waitFor();

  // (5 + 5 (1 - C(3, 2) / C(4, 2))) / 20
  await user.type("within so many tries", "2");
  assert.deepEqual((await user.plotted("Chances by tries"))[0].slice(0, 3), ["pass@2", "Within 2 tries", "37.5%"]);
  await user.choose("Count once", "Units with any success");
  assert.match(await user.headline(), /\(10 of 20\)/);

  // (2 × 20 + 5) / (2 × 20 + 60)
  await user.choose("Count once", "");
  await user.type("within so many tries", "");
  await user.choose("survey weights", "w");
  assert.match(await user.headline(), /^The rate is 45\.0% \(weighted/);

  await user.choose("Interval method", "anytime");
  assert.doesNotMatch(await user.errorOf("Interval method"), API_TERMS);
});

test("a table of frequencies is asked about", {}, async ({ page, user }) => {
  await user.open("#compare");
  await user.drop("tally.csv", "arm;won;Freq\na;yes;30\na;no;70\nb;yes;50\nb;no;50\n");
  await user.press("won");
  await user.press("arm");
  await assertAccessible(page);
  await user.press("Take “Freq” as the frequency");
  assert.equal(await user.headline(), "b is ahead of a by 20.0 points.");
  assert.equal(await user.view.locator(".question").count(), 0);
});

test("the character set comes before any garbled name of a column", {}, async ({ user }) => {
  await user.open();
  await user.drop("plain.csv", Buffer.from("Région;Payé\r\nÎle;1\r\nSud;0\r\n", "latin1"));
  await assertAsks(user, "Which character set is the file in?", "charset");
  await user.press("Western (Windows)");
  await user.press("Payé");
  assert.match(await user.headline(), /\(1 of 2\)/);
});

test("a second header is skipped, and not the line on which it shows", {}, async ({ user }) => {
  await user.open();
  await user.drop("survey.csv", "id,won\nResponse,Did you win?\n1,Yes\n2,No\n3,Yes\n");
  await user.press("won");
  await assertAsks(user, "Skip this line?", "skip");
  await user.press("Skip line 2");
  assert.match(await user.headline(), /\(2 of 3\)/);

  await user.drop("deals.csv", "id,state\nDeal,How did it end?\n1,won\n2,lost\n3,lost\n");
  await user.press("state");
  await user.press("won");
  await user.press("Skip line 2");
  assert.match(await user.headline(), /\(1 of 3\)/);
});

test("an odd cell among ones and zeros is what is asked about", {}, async ({ user }) => {
  await user.open();
  await user.drop("sheet.csv", "id,won\n1,1\n2,0\n3,#DIV/0!\n4,1\n");
  await user.press("won");
  await assertAsks(user, "Is this a missing value?", "na");
  await user.press("Count every other label as a failure");
  assert.match(await user.headline(), /\(2 of 4\)/);

  await user.drop("summed.csv", "id,won\n1,1\n2,0\n3,1\nTotal,2\n");
  await user.press("won");
  assert.match(await user.advice(), /^On line 5, “won” is “2”\..* a total\./);
});

test("a cell that does not suit its column says why, beside that column's control", {}, async ({ user }) => {
  await user.open();
  await user.drop("odd.csv", "won,share,w\n1,0.5,2\n0,1,-1\n");
  await user.press("won");
  await user.choose("survey weights", "w");
  assert.equal(await user.errorOf("survey weights"), "On line 3, “w” is “-1”. A weight is a number, 0 or more.");
  await user.choose("survey weights", "");
  await user.choose("Frequency column", "share");
  assert.match(await user.errorOf("Frequency column"), /is “0\.5”\. This column must hold counts: whole numbers, 0 or/);
});

test("JSON Lines under any name, and JSON that is no table", {}, async ({ user }) => {
  await user.open();
  for (const name of ["run.json", "run.log"]) {
    await user.drop(name, '{"id": 1, "ok": true}\r\n{"id": 2, "ok": false}\r\n');
    await user.press("ok");
    assert.match(await user.headline(), /\(1 of 2\)/);
  }
  await user.drop("report.json", JSON.stringify({ config: {}, results: [{ ok: true }, { ok: false }, { ok: true }] }));
  await assertAsks(user, "Where are the rows?", "records");
  await user.press("In “results”");
  assert.match(await user.headline(), /\(2 of 3\)/);
});

test("several files are one table, and a fault names its file", {}, async ({ user }) => {
  await user.open("#compare");
  await user.drop(
    "before.csv",
    "id;won\r\n1;1\r\n2;0\r\n",
    "after.jsonl.gz",
    gzipSync('{"won": 1}\n{"won": 1}\n{"won": 0}\n'),
  );
  await user.press("won");
  await user.press("_file");
  assert.deepEqual((await user.plotted("Rates")).map(([name, counts]) => `${name} ${counts.slice(0, 6)}`).sort(), [
    "after.jsonl.gz 2 of 3",
    "before.csv 1 of 2",
  ]);
  await user.drop("a.csv", "arm,won\na,1\nb,0\n", "b.csv", "arm,won\na,1\nb,maybe\n");
  await user.press("won");
  await user.press("arm");
  assert.match(await user.advice(), /^On line 3 of b\.csv, “won” is “maybe”\./);
});

test("a label that is not listed is typed whole into the filter", {}, async ({ page, user }) => {
  const rows = Array.from({ length: 2000 }, (_, row) => `u${row},${row % 2}`);
  await user.open();
  await user.drop("users.csv", ["user,won", ...rows, "u141,0", "u141,0", "u14,1"].join("\n"));
  await user.press("won");
  await user.choose("Filter the rows by", "user");
  await user.field("Another label of user").pressSequentially("u1415");
  await page.keyboard.press("Enter");
  await settled(page);
  assert.match(await user.headline(), /\(1 of 1\)/);
  assert.ok(!(await user.chip("Only rows where user is", "u141").isChecked()));
});

test("labels with commas are successes or missing, and merged spellings are listed", {}, async ({ user }) => {
  await user.open();
  await user.drop(
    "survey.csv",
    csv("id,said", ['1,"Yes, gladly"', 3], ['1,"yes, gladly"', 1], ["2,Yes", 5], ['3,"No, unsure"', 2]),
  );
  await user.press("said");
  await user.press("Yes, gladly");
  await user.type("Texts that mean a missing value", '"No, unsure"');
  assert.match(await user.headline(), /\(4 of 9\)/);

  await user.visit("Compare");
  await user.drop("arms.csv", "arm,won\nNew,1\nnew,0\nold,0\n");
  await user.press("won");
  await user.press("arm");
  assert.match(await user.view.locator(".warnings").textContent(), /“New” = “new”/);
  await user.check("Capitals tell labels apart");
  assert.equal((await user.plotted("Rates")).length, 3);
});
