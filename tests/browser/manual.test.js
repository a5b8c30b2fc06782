// The manual at /docs: its contents, links and anchors.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

import { assertAccessible, assertFitsWidth, browserTests, NARROW, temporaryDirectory, WIDE } from "./harness.js";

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
  const codes = [...codesIn("server/base/problem.h", "PROBLEM"), ...codesIn("server/api/frame/warnings.h", "WARNING")];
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

test("the contents follow the README's table", {}, async ({ page, url }) => {
  await page.goto(`${url}/docs`);
  const listed = Array.from(
    read("README.md").matchAll(/^\| \[.*?\]\(docs\/([\w-]+)\.md/gm),
    ([, name]) => `#page:${name}`,
  );
  const shown = await page.locator(".contents .level-1 a").evaluateAll((all) => all.map(({ hash }) => hash));
  assert.ok(listed.length > 5);
  assert.deepEqual(shown.slice(0, listed.length), listed);
});

test("/docs/ has its styles, its anchors and its way back", {}, async ({ page, url }) => {
  await page.goto(`${url}/docs/#invalid_value`);
  assert.equal(await page.locator(":target").textContent(), "invalid_value");
  assert.equal(await page.locator(".contents").evaluate((nav) => getComputedStyle(nav).position), "sticky");
  await page.getByRole("link", { name: "Try it" }).click();
  await page.locator(".headline").waitFor();
});

test("on a phone, the contents open from anywhere in the text", { viewport: NARROW }, async ({ page, url }) => {
  await page.goto(`${url}/docs#invalid_value`);
  const scrolled = () => page.evaluate(() => scrollY);
  const [place, entry] = [await scrolled(), page.locator(".contents .level-2 a").last()];
  const press = (name) => page.locator(".contents").getByRole("link", { name, exact: true }).click();
  await press("Contents");
  await assertAccessible(page);
  await press("Close");
  assert.equal(await scrolled(), place);

  await press("Contents");
  await entry.click();
  assert.ok(await entry.isHidden());
  assert.equal(await page.locator(":target").textContent(), await entry.textContent());
});

test("brackets in prose stay text, and links are rewritten for the one page", {}, async ({ t, page }) => {
  const file = join(temporaryDirectory(t), "one.md");
  writeFileSync(
    file,
    "# One\n\nIn [0, 1] (cut), `[2] [3]`, [a](#b) [c](api.md#d) [e](../Makefile) [f](../openapi.yaml)\n",
  );
  await page.setContent(
    execFileSync("sh", [fileURLToPath(inRepository("server/web/manual/render.sh")), file], { encoding: "utf8" }),
  );
  assert.equal(await page.locator("main p").textContent(), "In [0, 1] (cut), [2] [3], a c e f");
  const links = await page.locator("main p a").evaluateAll((all) => all.map((link) => link.getAttribute("href")));
  assert.deepEqual(links, ["#one:b", "#d", null, "openapi.yaml"]);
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
