// A server, a browser, and pages that fail a test when they log an error or call another host.
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { after, before, test } from "node:test";

import axe from "axe-core";
import { chromium, firefox } from "playwright-core";

import { startServer } from "./server.js";
import { userOf } from "./user.js";

export const WIDE = { width: 1280, height: 900 };
export const NARROW = { width: 360, height: 740 };

/** Chromium logs every refused request. */
const REFUSAL = /responded with a status of (400|422)/;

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

function onPath(program) {
  const path = process.env.PATH.split(delimiter)
    .map((directory) => join(directory, program))
    .find(existsSync);
  assert.ok(path, `${program} is not on PATH: run 'make browser-deps'`);
  return path;
}

export function startChromium() {
  const quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"];
  return chromium.launch({ executablePath: onPath("chromium"), args: quiet });
}

/** By WebDriver BiDi. Playwright 1.66 sends a command that Firefox ESR 153 lacks, so package.json stays at 1.64. */
export function startFirefox() {
  return firefox.launch({ channel: "moz-firefox", executablePath: onPath("firefox-esr") });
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
  const overflow = await page.locator("html").evaluate((root) => root.scrollWidth - root.clientWidth);
  assert.equal(overflow, 0);
}

/**
 * Starts a server and a browser for one file of tests, and returns its `test`. The options of a test are those of a
 * browser context, and `logs`: what the console may say.
 */
export function browserTests(startBrowser = startChromium) {
  let server, browser;
  before(async () => {
    server = await startServer();
    browser = await startBrowser();
  });
  after(async () => {
    server?.stop();
    await browser?.close();
  });

  return (name, { logs = REFUSAL, ...options }, body) =>
    test(name, async (t) => {
      const context = await browser.newContext({ viewport: WIDE, ...options });
      t.after(() => context.close());
      context.setDefaultTimeout(20_000);
      const complaints = [];
      context.on("console", (message) => logs.test(message.text()) || complaints.push(message.text()));
      context.on("weberror", (error) => complaints.push(error.error().stack));
      context.on("request", (request) => {
        if (new URL(request.url()).hostname !== "127.0.0.1") complaints.push(`a request to ${request.url()}`);
      });
      const page = await context.newPage();
      const userAt = (base) => userOf(page, base);
      try {
        const stranger = async () => userOf(await context.newPage(), server.url);
        await body({ t, page, url: server.url, user: userAt(server.url), userAt, stranger });
      } finally {
        assert.deepEqual(complaints, []);
      }
    });
}
