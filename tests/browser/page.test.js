// What holds for every view.
import assert from "node:assert/strict";
import { request } from "node:http";

import { assertAccessible, assertFitsWidth, browserTests, NARROW, startSite, WIDE } from "./harness.js";
import { settled } from "./user.js";

const test = browserTests();
const VIEWS = ["Estimate", "Compare", "Plan", "Regress", "Simulate"];

for (const [viewport, colorScheme] of [
  [WIDE, "light"],
  [NARROW, "dark"],
]) {
  test(
    `each view is accessible, ${viewport.width} wide and ${colorScheme}`,
    { viewport, colorScheme },
    async ({ page, user }) => {
      for (const name of VIEWS) {
        await user.open(`#${name.toLowerCase()}`);
        await user.view.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
        await assertAccessible(page);
        await assertFitsWidth(page);
      }
      await user.open("#estimate?successes=11");
      await assertAccessible(page);
      await user.check("File");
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
  await press(...Array(7).fill("Tab"), "ArrowRight", "Tab", "Control+a", "1", "Space", "0");
  await settled(page);
  assert.match(await page.getByRole("status").textContent(), /\(1 of 2\)/);
});

test("a link reproduces each view", {}, async ({ page, user, stranger }) => {
  const edits = {
    estimate: [
      ["check", "Paste"],
      ["type", "Outcomes", "1\n0\n0"],
      ["choose", "Confidence", "0.99"],
      ["type", "Target", "90%"],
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
    plan: [
      ["choose", "I want to", "target"],
      ["check", "What power"],
      ["type", "Design effect", "2"],
    ],
    regress: [
      ["type", /^Table/, "a;b;passed\n1;5;0\n2;3;1\n3;9;0\n4;1;1"],
      ["press", "passed"],
      ["tick", "Columns to leave out", "b"],
      ["choose", "Penalty", "firth"],
    ],
  };
  // The first rows differ where a link has left out a column.
  const results = (reader = user) => reader.view.locator(".results .card > :not(.first-rows)").allTextContents();
  for (const [name, steps] of Object.entries(edits)) {
    await user.open(`#${name}`);
    const example = await results();
    for (const [action, ...args] of steps) await user[action](...args);
    const edited = await results();
    assert.notDeepEqual(edited, example);
    assert.ok((await user.view.locator("canvas, .forest").count()) > 0);

    const other = await stranger();
    await other.open(new URL(page.url()).hash);
    assert.deepEqual(await results(other), edited);
  }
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
    assert.ok((await user.view.locator("canvas, .forest").count()) > 0);
  }
  await user.choose("Interval method", "wald");
  await page.getByRole("link", { name: "More in the manual" }).click();
  await page.waitForURL(`${proxy}${prefix}/docs#wald_unreliable`);
  assert.equal(await page.locator(":target").textContent(), "wald_unreliable");
  const specification = await page.getByRole("link", { name: "OpenAPI", exact: true }).evaluate((link) => link.href);
  assert.match(await (await fetch(specification)).text(), /^openapi: /m);
});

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
