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
