// /fit on JSON.parse and jStat, for Node or Bun. Usage: node peer.cjs PORT
const http = require("node:http");
const { jStat } = require("jstat");

/** @typedef {{successes: number, trials: number, runs?: number}} Counts */

/**
 * @param {unknown[]} samples
 * @returns {Counts}
 */
function tally(samples) {
  let successes = 0;
  let runs = 0;
  let previous = -1;
  for (let index = 0; index < samples.length; index++) {
    const outcome = samples[index];
    if (outcome !== 0 && outcome !== 1) throw new RangeError(`sample ${index} is neither 0 nor 1`);
    successes += outcome;
    runs += +(outcome !== previous);
    previous = outcome;
  }
  return { successes, trials: samples.length, runs };
}

/**
 * @param {Counts & {samples?: unknown[], level?: number}} body
 * @returns {string}
 */
function fit(body) {
  const { successes, trials, runs = 0 } = body.samples ? tally(body.samples) : body;
  const level = body.level ?? 0.95;
  const failures = trials - successes;
  const estimate = successes / trials;
  const information = trials / (estimate * (1 - estimate));
  const stdError = Math.sqrt(1 / information);
  const margin = stdError * jStat.normal.inv((1 + level) / 2, 0, 1);
  const logLikelihood = successes * Math.log(estimate) + failures * Math.log1p(-estimate);
  return JSON.stringify({
    trials,
    successes,
    level,
    p_hat: estimate,
    std_error: stdError,
    log_likelihood: logLikelihood,
    wald: { lower: Math.max(estimate - margin, 0), upper: Math.min(estimate + margin, 1) },
    interval: {
      lower: jStat.beta.inv((1 - level) / 2, successes, failures + 1),
      upper: jStat.beta.inv((1 + level) / 2, successes + 1, failures),
    },
    diagnostics: { information, second_derivative: -information, cross_entropy: -logLikelihood / trials, runs },
  });
}

/**
 * @param {string} url
 * @returns {Counts}
 */
function countsIn(url) {
  const query = new URLSearchParams(url.slice(url.indexOf("?")));
  return { successes: Number(query.get("successes")), trials: Number(query.get("trials")) };
}

const hostname = "127.0.0.1";
const port = Number(process.argv[2]);
const replyOptions = { headers: { "Content-Type": "application/json" } };

if (process.versions.bun) {
  require("bun").serve({
    hostname,
    port,
    /** @param {Request} request */
    async fetch(request) {
      return new Response(fit(request.method === "GET" ? countsIn(request.url) : await request.json()), replyOptions);
    },
  });
} else {
  const server = http.createServer((request, response) => {
    /** @type {Buffer[]} */
    const pieces = [];
    request.on("data", (piece) => pieces.push(piece));
    request.on("end", () => {
      const body = request.method === "GET" ? countsIn(request.url ?? "") : JSON.parse(Buffer.concat(pieces).toString());
      response.setHeader("Content-Type", "application/json").end(fit(body));
    });
  });
  server.listen(port, hostname);
}
