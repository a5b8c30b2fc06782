// Takes the README's picture of the page, into the file that is its argument.
import { startChromium } from "./harness.js";
import { startServer } from "./server.js";
import { settled } from "./user.js";

const server = await startServer();
try {
  const browser = await startChromium();
  const page = await browser.newPage({ viewport: { width: 1200, height: 820 } });
  await page.goto(`${server.url}/#compare`);
  await settled(page);
  await page.screenshot({ path: process.argv[2] });
  await browser.close();
} finally {
  server.stop();
}
