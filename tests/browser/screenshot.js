// Takes the README's picture of the page, into the file that is its argument.
import { settled, startBrowser, startServer } from "./harness.js";

const server = await startServer();
try {
  const browser = await startBrowser();
  const page = await browser.newPage({ viewport: { width: 1200, height: 772 } });
  await page.goto(server.url);
  await settled(page);
  await page.screenshot({ path: process.argv[2] });
  await browser.close();
} finally {
  server.stop();
}
