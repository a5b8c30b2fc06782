// Presses Execute on each operation of openapi.yaml in Swagger UI, with whatever that fills in by itself.
import assert from "node:assert/strict";
import { fileURLToPath } from "node:url";
import { test } from "node:test";

import { startChromium } from "../browser/harness.js";
import { startServer } from "../browser/server.js";

const BUNDLE = fileURLToPath(new URL("../node_modules/swagger-ui-dist/swagger-ui-bundle.js", import.meta.url));

async function openSwagger(browser, url) {
  const page = await browser.newPage();
  await page.route(`${url}/swagger`, (route) => route.fulfill({ contentType: "text/html", body: "<main></main>" }));
  await page.goto(`${url}/swagger`);
  await page.addScriptTag({ path: BUNDLE });
  await page.evaluate(() => {
    globalThis.SwaggerUIBundle({ url: "openapi.yaml", dom_id: "main", tryItOutEnabled: true, validatorUrl: null });
  });
  await page.locator(".opblock").first().waitFor();
  return page;
}

async function assertAnswered(page, operation) {
  const path = await operation.locator(".opblock-summary-path").getAttribute("data-path");
  const [response] = await Promise.all([
    page.waitForResponse((response) => new URL(response.url()).pathname === path),
    operation.getByRole("button", { name: "Execute" }).click(),
  ]);
  assert.equal(response.status(), 200, `${response.url()}: ${await response.text()}`);
}

test("Swagger UI gets an answer from every operation", async (t) => {
  const server = await startServer();
  t.after(server.stop);
  const browser = await startChromium();
  t.after(() => browser.close());
  const page = await openSwagger(browser, server.url);

  for (const operation of await page.locator(".opblock").all()) {
    await t.test(await operation.getAttribute("id"), async () => {
      const toggle = operation.locator(".opblock-summary-control");
      await toggle.click();
      await assertAnswered(page, operation);
      await toggle.click();
    });
  }
});
