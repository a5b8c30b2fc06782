import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";

import { assertAccessible, assertFitsWidth, browserTests, NARROW, WIDE } from "./harness.js";

const test = browserTests();
const inRepository = (path) => new URL(`../../${path}`, import.meta.url);
const read = (path) => readFileSync(inRepository(path), "utf8");

test("ids are unique, and every link and code finds its anchor", {}, async ({ page, url }) => {
  await page.goto(`${url}/docs`);
  const ids = await page.locator("[id]").evaluateAll((all) => all.map(({ id }) => id));
  assert.deepEqual(
    ids.filter((id, index) => ids.indexOf(id) !== index),
    [],
  );

  const links = await page
    .locator('a[href^="#"]')
    .evaluateAll((all) => all.map(({ hash }) => decodeURI(hash.slice(1))));
  assert.deepEqual(
    links.filter((link) => !ids.includes(link)),
    [],
  );

  const codesIn = (path, prefix) =>
    Array.from(read(path).matchAll(new RegExp(`^ +${prefix}_(?!NONE|CODE_COUNT)(\\w+),`, "gm")), ([, code]) =>
      code.toLowerCase(),
    );
  const codes = [...codesIn("server/wire/problem.h", "PROBLEM"), ...codesIn("server/api/warnings.h", "WARNING")];
  assert.ok(codes.includes("invalid_value") && codes.includes("drift"));
  for (const code of codes) assert.equal(await page.locator(`#${code}`).textContent(), code);
});

test("the contents list every page of docs/", {}, async ({ page, url }) => {
  await page.goto(`${url}/docs`);
  const files = readdirSync(inRepository("docs")).filter((name) => name.endsWith(".md"));
  const titles = files.map((name) =>
    read(`docs/${name}`)
      .match(/^# (.*)/)[1]
      .replaceAll("`", ""),
  );
  assert.deepEqual((await page.locator(".contents .level-1").allTextContents()).sort(), titles.sort());
});

for (const [viewport, colorScheme] of [
  [WIDE, "light"],
  [NARROW, "dark"],
]) {
  test(
    `it is accessible, ${viewport.width} wide and ${colorScheme}`,
    { viewport, colorScheme },
    async ({ page, url }) => {
      await page.goto(`${url}/docs`);
      await assertAccessible(page);
      await assertFitsWidth(page);
    },
  );
}
