// A server that is slow, away, broken or silent.
import assert from "node:assert/strict";

import { browserTests } from "./harness.js";
import { settled } from "./user.js";

const test = browserTests();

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
  assert.match(await user.headline(), /\(8 of 30\)/);
});

test(
  "each kind of failure is named, and can be tried again",
  { logs: /net::ERR_|status of 50/ },
  async ({ page, user }) => {
    const busy = JSON.stringify({ code: "busy", title: "Server busy", detail: "see Retry-After" });
    const failures = [
      [(route) => route.abort(), /could not be reached/],
      [(route) => route.fulfill({ status: 502, body: "<h1>Bad Gateway</h1>" }), /status 502/],
      [(route) => route.fulfill({ contentType: "application/json", body: '{"trials": 1' }), /damaged/],
      [(route) => route.fulfill({ status: 503, contentType: "application/problem+json", body: busy }), /in a moment/],
    ];
    await user.open("#simulate");
    for (const [fail, message] of failures) {
      await page.route("**/simulate", fail, { times: 1 });
      await user.press("Draw again");
      assert.match(await user.advice(), message);
      await user.press("Try again");
      assert.match(await user.headline(), /^Over 10,000/);
    }
  },
);

test("a server that hangs is reported, and then given up on", {}, async ({ page, user }) => {
  await page.clock.install();
  await user.open("#simulate");
  await page.route("**/simulate", () => {});
  const hung = page.waitForRequest("**/simulate");
  await user.view.getByRole("button", { name: "Draw again" }).click();
  await hung;
  await page.clock.runFor(6000);
  await user.view.getByText("The server has not answered yet").waitFor();
  await page.clock.runFor(60_000);
  await settled(page);
  assert.match(await user.advice(), /silent for 60 seconds/);
  await page.unroute("**/simulate");
  await user.press("Try again");
  assert.match(await user.headline(), /^Over 10,000/);
  assert.ok(await user.view.locator(".waiting").isHidden());
});
