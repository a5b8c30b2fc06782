// A result's link, curl command and fetch call give the same figures elsewhere.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

import { browserTests, temporaryDirectory } from "./harness.js";
import { ARMS } from "./tables.js";

const test = browserTests();

async function follow(user, stranger) {
  const other = await stranger();
  await other.open(new URL(await user.snippet("link")).hash);
  return other;
}

test("the link of a long paste or a file carries the counts", {}, async ({ page, user, stranger }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "1 0 0 0 ".repeat(2500));
  assert.ok(page.url().length < 200);
  assert.match(await (await follow(user, stranger)).headline(), /\(2,500 of 10,000\)/);

  await page.bringToFront();
  await user.visit("Compare");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.press("arm");
  await user.choose("Baseline", "test");
  assert.equal(await user.snippet("link"), page.url());
  await user.view.getByText("The link holds the counts").waitFor();
  assert.equal(await (await follow(user, stranger)).headline(), "old is behind test by 6.5 points.");
});

test("counts carry the warning about rows left out, until they are edited", {}, async ({ user, stranger }) => {
  await user.open();
  await user.drop("arms.csv", `${ARMS}old,\nold,NA\n`);
  await user.press("won");
  const other = await follow(user, stranger);
  assert.match(await other.view.locator(".warnings").textContent(), /^Left out: 2 rows with a missing value\./);
  await other.type("Trials", "900");
  assert.deepEqual(await other.warnings(), []);
});

test("links as 0.2.0 wrote them still open", {}, async ({ user }) => {
  await user.open("#estimate?successes=8&trials=10&p0=0.3");
  assert.match(await user.headline(), /above the target of 30%/);
  assert.equal(await user.field("Target").inputValue(), "30");
  await user.open(
    `#compare?${["a", "b", "c"].map((name) => `group=${name}&successes=1&trials=4`).join("&")}&baseline=`,
  );
  assert.equal(await user.headline(), "The rates of the 3 groups are all 25.0% in these data.");
  const table = "site,x,y\na,p,1\na,q,0\na,p,1\na,-,0\nb,q,1\n";
  await user.open(
    `#regress?${new URLSearchParams({ table, na: "NA, -", where: "site:a", outcome: "y", reference: "x:q", penalty: "firth" })}`,
  );
  assert.equal((await user.reading())["Rows used"], "3 of 5");
  assert.equal((await user.rows("Coefficients"))[1][0], "x=p");
  assert.match(await user.basis(), /Firth/);
});

test("a link that cannot carry the data says so, at both ends", {}, async ({ user, stranger }) => {
  await user.open("#regress");
  await user.drop("arms.csv", ARMS);
  await user.press("won");
  await user.view.getByText("A link cannot carry this table").waitFor();
  const headline = await user.headline();

  const other = await follow(user, stranger);
  assert.match(await other.advice(), /Choose arms\.csv again/);
  await other.drop("arms.csv", ARMS);
  assert.equal(await other.headline(), headline);
});

test("a link shares no input but the one on show", {}, async ({ user }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "secret\n1\n0\n");
  await user.check("Counts");
  assert.equal(new URL(await user.snippet("link")).hash, "#estimate?successes=8&trials=10");
});

test(
  "curl, and fetch in the page and in Node, agree whatever the names hold",
  { permissions: ["clipboard-read", "clipboard-write"] },
  async ({ t, page, user }) => {
    const cwd = temporaryDirectory(t);
    async function replies() {
      const command = await user.snippet("curl");
      const script = (await user.snippet("fetch")).replace("console.log(reply);", "");
      const run = (program, args, input) => JSON.parse(execFileSync(program, args, { input, cwd, stdio: "pipe" }));
      const fromCurl = run("sh", [], command);
      assert.deepEqual(
        run(process.execPath, ["--input-type=module"], `${script} console.log(JSON.stringify(reply));`),
        fromCurl,
      );
      assert.deepEqual(await page.evaluate(`(async () => { ${script} return reply; })()`), fromCurl);
      return fromCurl;
    }
    async function drop(name, text) {
      writeFileSync(join(cwd, name), text);
      await user.drop(name, text);
    }
    const awkward = "it's $HOME `id` ${x} \\n & é!";

    await user.open("#estimate?source=samples");
    await user.type("Outcomes", "1".repeat(70_000));
    assert.equal((await replies()).successes, 70_000);

    await drop(`${awkward}.csv`, `x,${awkward}\n1,0\n2,1\n3,0\n4,1\n`);
    await user.choose("Outcome column", awkward);
    assert.equal((await replies()).trials, 4);

    await user.visit("Compare");
    await user.type("Name of group 1", `"${awkward}"`);
    assert.equal((await replies()).groups[0].name, `"${awkward}"`);

    await drop("arms.csv", ARMS);
    await user.press("won");
    await user.press("arm");
    assert.equal((await replies()).groups[0].trials, 400);

    const names = ['a, "b";.csv', "c.csv"];
    for (const name of names) writeFileSync(join(cwd, name), ARMS);
    await user.drop(names[0], ARMS, names[1], ARMS);
    await user.press("won");
    await user.press("arm");
    assert.equal((await replies()).groups[0].trials, 800);

    await user.visit("Regress");
    await user.type(/^Table/, `${awkward},END\n1,0\n2,1\n3,0\n4,1\n`);
    await user.choose("Outcome column", "END");
    assert.equal((await replies()).coefficients[1].name, awkward);

    await user.visit("Simulate");
    assert.equal((await replies()).seed, 1);
    await user.view.getByText("Make this request yourself").click();
    await user.press("Copy curl");
    await user.view.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await user.snippet("curl"));
  },
);
