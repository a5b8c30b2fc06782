// The real server, Chromium, and pages that fail a test when they log an error or call another host.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, test } from "node:test";

import axe from "axe-core";
import { chromium } from "playwright-core";

export const WIDE = { width: 1280, height: 900 };
export const NARROW = { width: 360, height: 740 };

export async function startServer(...flags) {
  const child = spawn(process.env.TEST_SERVER, ["--port", "0", ...flags], { stdio: ["ignore", "inherit", "pipe"] });
  for await (const line of createInterface(child.stderr)) {
    const url = line.match(/^listening on (\S+)/)?.[1];
    if (url) return { url, stop: () => child.kill() };
    console.error(line);
  }
  throw new Error("the server ended before it listened");
}

/** A server of the test's own, on loopback. */
export async function startSite(t, handle) {
  const site = createServer(handle).listen(0, "127.0.0.1");
  await once(site, "listening");
  t.after(() => {
    site.close();
    site.closeAllConnections();
  });
  return `http://127.0.0.1:${site.address().port}`;
}

export function temporaryDirectory(t) {
  const directory = mkdtempSync(join(tmpdir(), "bernoulli-"));
  t.after(() => rmSync(directory, { recursive: true }));
  return directory;
}

export function startBrowser() {
  const executablePath = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, "chromium"))
    .find(existsSync);
  assert.ok(executablePath, "chromium is not on PATH: run 'make browser-deps'");
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath, args: quiet });
}

/** Waits until the view on show has answered its latest input. */
export function settled(page) {
  return page.locator(".view:not([hidden]) .results:not([aria-busy]) > *").first().waitFor();
}

export async function assertAccessible(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate(() => globalThis.axe.run());
  assert.deepEqual(
    violations.map(({ id, nodes }) => `${id}: ${nodes.map((node) => node.target).join("; ")}`),
    [],
  );
}

export async function assertFitsWidth(page) {
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), page.viewportSize().width);
}

/** What a test does with the view on show, as a person would. */
function userOf(page, base) {
  const view = page.locator(".view:not([hidden])");
  const field = (label) => view.locator("form").getByLabel(label).locator("visible=true");
  const act = async (action) => {
    await action;
    await settled(page);
  };
  return {
    view,
    field,
    open: (hash = "") => act(page.goto(`${base}/${hash}`)),
    type: (label, text) => act(field(label).fill(text)),
    choose: (label, option) => act(field(label).selectOption(option)),
    check: (label) => act(field(label).check()),
    press: (name) => act(view.getByRole("button", { name }).click()),
    headline: async () => (await view.locator(".headline").textContent()).replaceAll("\u00a0", " "),
    warnings: () => view.locator(".warnings a").allTextContents(),
    snippet: (language) => view.locator(`pre.${language}`).textContent(),
    rows: (label) =>
      view
        .locator(`[aria-label="${label}"] tbody tr`)
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
    errorOf: async (label) => page.locator(`#${await field(label).getAttribute("aria-describedby")}`).textContent(),
    async drop(name, text) {
      const dataTransfer = await page.evaluateHandle(
        ([name, text]) => {
          const transfer = new DataTransfer();
          transfer.items.add(new File([text], name));
          return transfer;
        },
        [name, text],
      );
      await page.dispatchEvent("main", "dragover", { dataTransfer });
      await act(page.dispatchEvent("main", "drop", { dataTransfer }));
    },
  };
}

/**
 * Starts a server and a browser for one file of tests, and returns its `test`. The options of a test are those of a
 * browser context, and `logs`: what the console may say, since Chromium logs every refused request.
 */
export function browserTests() {
  let server, browser;
  before(async () => {
    server = await startServer();
    browser = await startBrowser();
  });
  after(async () => {
    server?.stop();
    await browser?.close();
  });

  return (name, { logs, ...options }, body) =>
    test(name, async (t) => {
      const context = await browser.newContext({ viewport: WIDE, ...options });
      t.after(() => context.close());
      context.setDefaultTimeout(20_000);
      const complaints = [];
      context.on("console", (message) => logs?.test(message.text()) || complaints.push(message.text()));
      context.on("weberror", (error) => complaints.push(error.error().stack));
      context.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") complaints.push(`a request to ${request.url()}`);
      });
      const page = await context.newPage();
      const userAt = (base) => userOf(page, base);
      try {
        await body({ t, page, url: server.url, user: userAt(server.url), userAt });
      } finally {
        assert.deepEqual(complaints, []);
      }
    });
}

export const REFUSALS = { logs: /responded with a status of (400|422)/ };
