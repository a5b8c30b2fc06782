// The API, called from a page that another server serves.
import assert from "node:assert/strict";

import { browserTests, startSite } from "./harness.js";
import { startServer } from "./server.js";

const test = browserTests();

function blankSite(t) {
  return startSite(t, (_, reply) =>
    reply.writeHead(200, { "Content-Type": "text/html" }).end("<title>Elsewhere</title>"),
  );
}

/** The JSON content type makes the browser send a preflight request first. */
function fit(page, url, body) {
  return page.evaluate(
    ([url, body]) =>
      fetch(`${url}/fit`, { method: "POST", headers: { "Content-Type": "application/json" }, body }).then(
        (response) => response.json(),
        (error) => error.name,
      ),
    [url, JSON.stringify(body)],
  );
}

test("by default a local page may read replies and errors", {}, async ({ t, page, url }) => {
  await page.goto(await blankSite(t));
  assert.equal((await fit(page, url, [1, 0, 1, 1])).p_hat, 0.75);
  assert.equal((await fit(page, url, { samples: [1, 2] })).pointer, "/samples/1");
});

test(
  "--cors-origin lets in the origins it lists, and no other",
  { logs: /CORS policy|net::ERR_FAILED/ },
  async ({ t, page }) => {
    const [listed, other] = [await blankSite(t), await blankSite(t)];
    const server = await startServer("--cors-origin", listed);
    t.after(server.stop);

    await page.goto(listed);
    assert.equal((await fit(page, server.url, [1, 0])).p_hat, 0.5);
    await page.goto(other);
    assert.equal(await fit(page, server.url, [1, 0]), "TypeError");
  },
);
