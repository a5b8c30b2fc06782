// What holds for every view.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { request } from "node:http";
import { join } from "node:path";

import {
  assertAccessible,
  assertFitsWidth,
  browserTests,
  NARROW,
  REFUSALS,
  settled,
  startSite,
  temporaryDirectory,
  WIDE,
} from "./harness.js";

const test = browserTests();
const VIEWS = ["Estimate", "Simulate", "Compare", "Regress"];

for (const [viewport, colorScheme] of [
  [WIDE, "light"],
  [NARROW, "dark"],
]) {
  test(
    `each view is accessible, ${viewport.width} wide and ${colorScheme}`,
    { viewport, colorScheme, ...REFUSALS },
    async ({ page, user }) => {
      for (const name of VIEWS) {
        await user.open(`#${name.toLowerCase()}`);
        await user.view.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
        await assertAccessible(page);
        await assertFitsWidth(page);
      }
      await user.open("#estimate?successes=11");
      await assertAccessible(page);
      await user.check("CSV file");
      await assertAccessible(page);
    },
  );
}

test("the keyboard alone reaches a view and changes it", {}, async ({ page, user }) => {
  const press = async (...keys) => {
    for (const key of keys) await page.keyboard.press(key);
  };
  await user.open("#simulate");
  await press("Tab", "Tab", "Enter");
  await page.locator("#estimate-view .headline").waitFor();
  await press(...Array(6).fill("Tab"), "ArrowRight", "Tab", "Control+a", "1", "Space", "0");
  await settled(page);
  assert.match(await page.getByRole("status").textContent(), /^With 1 of 2 /);
});

test("a link reproduces each view", REFUSALS, async ({ page, user }) => {
  const edits = {
    estimate: [
      ["check", "0s and 1s"],
      ["type", "Outcomes", "1,0\n0"],
      ["choose", "Confidence", "0.99"],
      ["type", "Test against", "0.9"],
    ],
    simulate: [
      ["type", "Seed", ""],
      ["type", "Trials", "25"],
    ],
    compare: [
      ["type", "Name of group 2", "a&b=#?é"],
      ["choose", "Baseline", "a&b=#?é"],
      ["press", "Remove group 1"],
    ],
    regress: [
      ["type", /^Table/, "a;b;passed\n1;5;0\n2;3;1\n3;9;0\n4;1;1"],
      ["check", /^b$/],
      ["choose", "Penalty", "firth"],
    ],
  };
  const results = () => user.view.locator(".results").textContent();
  for (const [name, steps] of Object.entries(edits)) {
    await user.open(`#${name}`);
    const example = await results();
    for (const [action, ...args] of steps) await user[action](...args);
    const edited = await results();
    assert.notEqual(edited, example);
    assert.ok((await user.view.locator("canvas").count()) > 0);

    const link = new URL(page.url()).hash;
    await page.goto("about:blank");
    await user.open(link);
    assert.equal(await results(), edited);
  }
});

test("a long input stays out of the link, which then asks for it", {}, async ({ page, user }) => {
  await user.open("#estimate?source=samples");
  await user.type("Outcomes", "1 0 ".repeat(5000));
  assert.ok(page.url().length < 200);
  await page.reload();
  await settled(page);
  assert.equal(await user.headline(), "Paste some outcomes");
});

test("a late reply never overwrites a newer one", {}, async ({ page, user }) => {
  await user.open();
  const held = new Promise((resolve) =>
    page.route("**/fit", (route) => (route.request().postDataJSON().trials === 20 ? resolve(route) : route.continue())),
  );
  await user.field("Trials").fill("20");
  const route = await held;
  const response = await route.fetch();
  await user.type("Trials", "30");
  await route.fulfill({ response });
  await page.waitForTimeout(500);
  assert.match(await user.headline(), /^With 8 of 30 /);
});

test("a server that is away can be tried again", { logs: /net::ERR_/ }, async ({ page, user }) => {
  await page.route("**/simulate", (route) => route.abort(), { times: 1 });
  await user.open("#simulate");
  assert.equal(await user.headline(), "No reply");
  await user.press("Try again");
  assert.match(await user.headline(), /^Over 10,000/);
});

test("everything works under a proxy's path prefix", {}, async ({ t, page, url, userAt }) => {
  const prefix = "/tools/bernoulli";
  const proxy = await startSite(t, (incoming, outgoing) => {
    if (!incoming.url.startsWith(`${prefix}/`)) return outgoing.writeHead(404).end();
    const { method, headers } = incoming;
    const forward = (reply) => reply.pipe(outgoing.writeHead(reply.statusCode, reply.headers));
    incoming.pipe(request(url + incoming.url.slice(prefix.length), { method, headers }, forward));
  });
  const user = userAt(proxy + prefix);
  for (const name of [...VIEWS].reverse()) {
    await user.open(`#${name.toLowerCase()}`);
    assert.ok((await user.snippet("curl")).includes(`${proxy}${prefix}/`));
    assert.ok((await user.view.locator("canvas").count()) > 0);
  }
  await page.getByRole("link", { name: "wald_unreliable" }).click();
  await page.waitForURL(`${proxy}${prefix}/docs#wald_unreliable`);
  assert.equal(await page.locator(":target").textContent(), "wald_unreliable");
  const specification = await page.getByRole("link", { name: "OpenAPI", exact: true }).evaluate((link) => link.href);
  assert.match(await (await fetch(specification)).text(), /^openapi: /m);
});

test(
  "the shown curl command and fetch call run, whatever the names hold",
  { ...REFUSALS, permissions: ["clipboard-read", "clipboard-write"] },
  async ({ t, page, user }) => {
    const directory = temporaryDirectory(t);
    async function replies() {
      const [command, script] = [await user.snippet("curl"), await user.snippet("fetch")];
      const fromCurl = JSON.parse(execFileSync("sh", { input: command, cwd: directory, stdio: "pipe" }));
      const fileInput =
        'const document = { querySelector: () => globalThis.document.querySelector(".view:not([hidden]) [type=file]") };';
      assert.deepEqual(await page.evaluate(`(async () => { ${fileInput} ${script}; return reply; })()`), fromCurl);
      return fromCurl;
    }
    const awkward = "it's $HOME `id` ${x} \\n & é!";

    await user.open("#compare");
    await user.type("Name of group 1", `"${awkward}"`);
    assert.equal((await replies()).groups[0].name, `"${awkward}"`);

    await user.open("#estimate?source=samples");
    await user.type("Outcomes", "1".repeat(70_000));
    assert.equal((await replies()).successes, 70_000);

    const file = `x,${awkward}\n1,0\n2,1\n3,0\n4,1\n`;
    writeFileSync(join(directory, `${awkward}.csv`), file);
    await user.drop(`${awkward}.csv`, file);
    await user.choose("Outcome column", awkward);
    assert.equal((await replies()).trials, 4);

    await user.open("#regress");
    await user.type(/^Table/, `${awkward},END\n1,0\n2,1\n3,0\n4,1\n`);
    await user.choose("Outcome column", "END");
    assert.equal((await replies()).coefficients[1].name, awkward);

    await user.open("#simulate");
    assert.equal((await replies()).seed, 1);
    await user.press("Copy curl");
    await user.view.getByRole("button", { name: "Copied" }).waitFor();
    assert.equal(await page.evaluate(() => navigator.clipboard.readText()), await user.snippet("curl"));
  },
);

test("a plot follows a change from light to dark", {}, async ({ page, user }) => {
  await user.open();
  const picture = () => document.querySelector("canvas").toDataURL();
  const light = await page.evaluate(picture);
  await page.emulateMedia({ colorScheme: "dark" });
  await page.evaluate(() => new Promise((resolve) => requestAnimationFrame(() => requestAnimationFrame(resolve))));
  const switched = await page.evaluate(picture);
  assert.ok(switched !== light);
  await page.reload();
  await settled(page);
  assert.ok(switched === (await page.evaluate(picture)));
});

test("the policy allows no inline script", { logs: /Content Security Policy/ }, async ({ page, user }) => {
  await user.open();
  const ran = await page.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }));
    return globalThis.ran;
  });
  assert.equal(ran, undefined);
});
