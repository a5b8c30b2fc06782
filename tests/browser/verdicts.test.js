// The verdicts, as functions of many replies of the real server. What each must say follows from the reply's intervals.
import assert from "node:assert/strict";
import { after, before, test } from "node:test";

import { decidingPValue, shortVerdict } from "../../server/web/page/verdicts/comparison.js";
import { estimateVerdict } from "../../server/web/page/verdicts/estimate.js";
import { groupsVerdict } from "../../server/web/page/verdicts/groups.js";
import { planVerdict } from "../../server/web/page/verdicts/plan.js";
import { regressionVerdict, stepped } from "../../server/web/page/verdicts/regression.js";
import { startServer } from "./server.js";
import { randomStream } from "./tables.js";

let server;
before(async () => (server = await startServer()));
after(() => server?.stop());

const random = randomStream(24);
const oneOf = (...choices) => choices[Math.floor(random() * choices.length)];
const range = (length) => Array.from({ length }, (_, index) => index);
const draw = (trials, p) => ({ successes: range(trials).filter(() => random() < p).length, trials });
const counts = (successes, trials) => ({ successes, trials });

function textOf(words = []) {
  const text = words.map((phrase) => phrase.text ?? phrase).join("");
  assert.doesNotMatch(text, /NaN|null|undefined|false|\[object|–| {2}/);
  return text.replaceAll("\u00a0", " ");
}

/** The reply, and the texts of its verdict. */
async function ask(verdictOf, fields) {
  const path = verdictOf === planVerdict ? "plan" : "fit";
  const response = await fetch(`${server.url}/${path}`, { method: "POST", body: JSON.stringify(fields) });
  const reply = await response.json();
  assert.ok(response.ok, reply.detail);
  const { headline, support, basis } = verdictOf(reply, fields);
  return { reply, headline: textOf(headline), support: textOf(support), basis: textOf(basis) };
}

const OPEN = /could be chance|not shown|not settled|level in these data/;

test("two groups: the verdict agrees with the interval, names the direction, and changes with a swap", async () => {
  const kinds = new Set();
  for (let run = 0; run < 400; run++) {
    const p = oneOf(0.01, 0.2, 0.5, 0.97);
    const [a, b] = [p, p * oneOf(1, 0.8, 0.4)].map((rate) => draw(oneOf(5, 60, 900), rate)).sort(() => random() - 0.5);
    const margin = oneOf(0, 0, -0.02, 0.05);
    const question = {
      baseline: "a",
      margin,
      level: oneOf(0.8, 0.95, 0.99),
      method: oneOf("exact", "wilson", "anytime"),
      alternative: oneOf("two-sided", "two-sided", "greater", "less"),
    };
    const { reply, headline } = await ask(groupsVerdict, { ...question, groups: { a, b } });
    const { lower, upper } = reply.comparisons[0].difference;
    const side = lower > margin ? "above" : upper < margin ? "below" : "open";
    const claim = {
      0: { above: /b is ahead of a by/, below: /b is behind a by/ },
      [-0.02]: { above: /b is no more than 2 points behind a\./, below: /(^|\. )b is more than 2 points behind a\./ },
      0.05: { above: /(^|\. )b is more than 5 points ahead of a\./, below: /b is less than 5 points ahead of a\./ },
    }[margin];
    for (const each of ["above", "below"]) assert.equal(claim[each].test(headline), side === each, headline);
    assert.equal(OPEN.test(headline), side === "open", headline);
    const advice = question.method !== "anytime" ? undefined : side === "open" ? "Keep going" : "You may stop";
    assert.equal(headline.match(/You may stop|Keep going/)?.[0], advice);
    kinds.add(`${margin} ${side}`);

    const gap = b.successes / b.trials - a.successes / a.trials;
    if (gap === 0) continue;
    assert.match(
      headline,
      gap > 0 ? /b is ahead|b leads|it is \S+ points ahead/ : /b is behind|b trails|it is \S+ points behind/,
    );
    assert.notEqual((await ask(groupsVerdict, { ...question, groups: { a: b, b: a } })).headline, headline);
  }
  assert.equal(kinds.size, 9);
});

/** Each "a and b are ahead of c" of a headline, as pairs of the higher and the lower. */
function claimedPairs(headline) {
  return [...headline.matchAll(/((?:g\d(?:, | and )?)+) (?:is|are) (ahead of|behind) (g\d)/g)].flatMap(
    ([, names, claim, other]) => names.match(/g\d/g).map((name) => (claim === "behind" ? other + name : name + other)),
  );
}

test("several groups: every claim holds, none is lost, and no interval is left unexplained", async () => {
  let unexplained = 0;
  for (let run = 0; run < 200; run++) {
    const rates = range(oneOf(3, 5, 6)).map(() => oneOf(0.3, 0.3, 0.3, 0.36, 0.2, 0.45));
    const groups = Object.fromEntries(rates.map((p, index) => [`g${index}`, draw(400, p)]));
    const question = oneOf({ baseline: "g0" }, { compare: "all" });
    const { reply, headline, support } = await ask(groupsVerdict, { ...question, groups });
    const settled = reply.comparisons.filter(({ p_value_holm }) => p_value_holm < 0.05);
    const pairs = settled.map(({ group, baseline, difference }) =>
      difference.lower > 0 ? group + baseline : baseline + group,
    );
    const claimed = claimedPairs(headline);
    for (const pair of claimed) assert.ok(pairs.includes(pair), headline);
    assert.equal(claimed.length + Number(headline.match(/(\d+) other pair/)?.[1] ?? 0), pairs.length, headline);
    if (pairs.length === 0) assert.match(headline, /could be chance\. The nearest is g\d.* points (ahead|behind)/);

    const alone = reply.comparisons.filter((each) => each.p_value < 0.05 && !settled.includes(each));
    assert.equal(/Tested alone/.test(support), alone.length > 0);
    unexplained += alone.length;
    for (const each of reply.comparisons) {
      const shown = Number(decidingPValue(each, reply).split("\u00a0").at(-1));
      assert.equal(shortVerdict(each, reply).startsWith("Could be"), shown >= 0.05);
    }
  }
  assert.ok(unexplained > 20);
});

test("of five groups, the one that is behind is named", async () => {
  const groups = {
    a: counts(40, 400),
    b: counts(100, 400),
    c: counts(101, 400),
    d: counts(102, 400),
    e: counts(103, 400),
  };
  assert.equal((await ask(groupsVerdict, { groups, baseline: "a" })).headline, "e, d, c and b are ahead of a.");
  assert.equal((await ask(groupsVerdict, { groups, compare: "all" })).headline, "e, d, c and b are ahead of a.");
  assert.equal(
    (await ask(groupsVerdict, { groups })).headline,
    "The rates of the 5 groups differ, from 10.0% in a to 25.8% in e.",
  );
});

test("a one-sided margin that is not cleared still gives the gap", async () => {
  const groups = { old: counts(200, 1000), new: counts(100, 1000) };
  const { headline } = await ask(groupsVerdict, { groups, baseline: "old", margin: -0.02, alternative: "greater" });
  assert.equal(
    headline,
    "new is not shown to be no more than 2 points behind old. In these data it is 10.0 points behind.",
  );
});

test("many groups: those above and below the rest are named", async () => {
  for (let run = 0; run < 40; run++) {
    const rates = range(10).map(() => oneOf(0.2, 0.2, 0.2, 0.2, 0.2, 0.1, 0.32));
    const groups = Object.fromEntries(rates.map((p, index) => [`g${index}`, draw(oneOf(20, 500), p)]));
    const { reply, headline } = await ask(groupsVerdict, { groups, compare: "rest" });
    for (const [side, sign] of [
      ["above", 1],
      ["below", -1],
    ]) {
      const wanted = reply.comparisons.filter(
        (each) => each.p_value_holm < 0.05 && each.difference.estimate * sign > 0,
      );
      const named = headline.match(new RegExp(`\\. (g[^.]*) (?:is|are) ${side} the rest`))?.[1].match(/g\d/g) ?? [];
      if (wanted.length <= 5) assert.deepEqual(named.sort(), wanted.map(({ group }) => group).sort());
    }
    const total = (count) => Object.values(groups).reduce((sum, group) => sum + group[count], 0);
    assert.ok(
      headline.startsWith(`The overall rate is ${((100 * total("successes")) / total("trials")).toFixed(1)}%.`),
    );
  }
});

test("many groups: a gap on the side that is not tested is not put down to chance", async () => {
  const groups = Object.fromEntries(range(8).map((index) => [`g${index}`, counts(index ? 100 : 300, 1000)]));
  const { headline, support } = await ask(groupsVerdict, { groups, compare: "rest", alternative: "greater" });
  assert.match(headline, /g0 is above the rest\.$/);
  assert.match(support, /^For 7 of the 8 groups, that is not settled\./);
  groups.g0 = counts(80, 100000);
  const far = await ask(groupsVerdict, { groups, compare: "rest", alternative: "greater", margin: 0.5 });
  assert.match(far.headline, /None of the 8 groups is shown to be more than 50 points ahead of the rest\.$/);
});

test("many groups: no overall rate is given that ignores the weights, or that has no trials", async () => {
  const data = range(8).flatMap((g) =>
    range(80).map((row) => ({ g, y: row % 2, w: (row % 2 === 1) === (g === 0) ? 9 : 1 })),
  );
  for (const compare of ["baseline", "all"]) {
    const { headline } = await ask(groupsVerdict, {
      outcome: "y",
      group_by: "g",
      weight: "w",
      ...(compare === "all" && { compare }),
      data,
    });
    assert.doesNotMatch(headline, /overall/);
  }
  const groups = { a: counts(0, 0), b: counts(0, 0) };
  assert.equal((await ask(groupsVerdict, { groups, prior: "hierarchical" })).headline, "No group has trials yet.");
});

test("many groups: a credible bound that is as good as 0 is shown as 0", async () => {
  const groups = Object.fromEntries(range(8).map((index) => [`g${index}`, counts(0, 90)]));
  const { support } = await ask(groupsVerdict, { groups, compare: "rest", prior: "hierarchical" });
  assert.match(support, /would likely be between 0% and \d/);
});

test("one sample: the verdict on a target agrees with the interval", async () => {
  for (let run = 0; run < 200; run++) {
    const p0 = oneOf(0.05, 0.3, 0.5);
    const method = oneOf("exact", "wilson", "wald", "anytime");
    const fields = {
      ...draw(oneOf(8, 300), oneOf(0.02, 0.3, 0.6)),
      p0,
      method,
      alternative: oneOf("two-sided", "less", "greater"),
    };
    const { reply, headline } = await ask(estimateVerdict, fields);
    assert.equal(/\), is above/.test(headline), reply.interval.lower > p0, headline);
    assert.equal(/\), is below/.test(headline), reply.interval.upper < p0, headline);
    assert.equal(/You may stop/.test(headline), method === "anytime" && /\), is (above|below)/.test(headline));
  }
});

test("a change over time has its direction, its rates and its date", async () => {
  async function headlineOf(starts, errorsAt, fields = {}) {
    const data = { t: starts, x: starts.map((_, index) => errorsAt(index)), n: starts.map(() => 1000) };
    return (await ask(estimateVerdict, { outcome: "x", trials_column: "n", time: "t", ...fields, data })).headline;
  }
  const every = (hours) => range(30).map((index) => new Date(Date.UTC(2026, 0, 1, hours * index)).toISOString());
  const [rise, fall] = [(index) => (index < 20 ? 10 : 31), (index) => (index < 20 ? 31 : 10)];
  assert.equal(await headlineOf(every(24), rise), "The rate rose from 1.0% to 3.1% on 21 January.");
  assert.equal(await headlineOf(every(24), fall), "The rate fell from 3.1% to 1.0% on 21 January.");
  assert.match(await headlineOf(every(1), rise, { period: "hour" }), / on 1 January at 20:00\.$/);
  assert.match(await headlineOf(every(168), rise, { period: "week" }), / in the week of 18 May 2026\.$/);
  assert.match(await headlineOf(range(30), rise), / at t 20\.$/);
  assert.match(await headlineOf(every(24), () => 10), /^The rate is 1\.00% .* No change was found over 30 days\.$/);
});

test("over time, periods that lie apart are explained, and a target is held against the latest rate", async () => {
  async function supportOf(x, fields) {
    const data = { t: range(x.length), x, n: x.map(() => 1000) };
    return (await ask(estimateVerdict, { outcome: "x", trials_column: "n", time: "t", ...fields, data })).support;
  }
  assert.match(await supportOf([20, 70, 20, 70]), /Some periods differ/);
  assert.doesNotMatch(await supportOf([20, 22, 21, 20]), /differ/);
  const rise = range(30).map((index) => (index < 20 ? 10 : 31));
  assert.match(await supportOf(rise, { p0: 0.02 }), /^Since then, .*, which is above the target of 2%\. Over all/);
});

test("a power that is half made of the wrong side is not given a direction", async () => {
  const { support } = await ask(planVerdict, { p_baseline: 0.18, p: 0.1801, trials: 2000, method: "wilson" });
  assert.match(support, /reaches a verdict, on either side, in 5\.0%/);
});

test("a plan says on which side of the margin its test lands, and counts every group", async () => {
  const support = async (p) =>
    (await ask(planVerdict, { p_baseline: 0.18, p, margin: -0.02, method: "wilson" })).support;
  assert.match(await support(0.15), /shows that it is more than 2 points behind the baseline in 80/);
  assert.match(await support(0.17), /shows that it is no more than 2 points behind the baseline in 80/);
  const { reply, headline } = await ask(planVerdict, { p_baseline: 0.1, p: 0.3, comparisons: 3 });
  assert.ok(headline.endsWith(`, ${4 * reply.trials} in all for a baseline and 3 others.`), headline);
});

test("a regression never says that nothing bears above an effect that does, and names each direction", async () => {
  let held = 0;
  for (let run = 0; run < 150; run++) {
    const [scale, slope, shift] = [oneOf(0.003, 0.3, 10, 5e4), oneOf(-2, 0, 0, 2), oneOf(-0.8, 0, 0, 0.8)];
    const data = range(200).map(() => {
      const [x, arm] = [random(), oneOf("p", "q", "r")];
      return {
        x: x * scale,
        arm,
        y: Number(random() < 1 / (1 + Math.exp(-slope * (x - 0.5) - shift * (arm === "q")))),
      };
    });
    const model = { ...oneOf({}, { interactions: ["x:arm"] }), ...oneOf({}, { penalty: "firth" }) };
    const fields = { model: "logistic", outcome: "y", include: ["effects"], ...model, data };
    const { reply, headline, basis } = await ask(regressionVerdict, fields);
    assert.equal(/penalised/.test(basis), "penalty" in model);

    const clear = reply.effects.filter(({ lower, upper }) => lower > 0 || upper < 0);
    if (clear.length > 0) assert.doesNotMatch(headline, /No column is shown/);
    if (clear.length > 0 && model.interactions)
      assert.match(headline, /^The chance of y (rises|falls|is higher|is lower|depends)/);
    held += Number(clear.length > 0 && "interactions" in model);
    const [x, ...levels] = reply.effects;
    if (/rises with x/.test(headline)) assert.ok(x.lower > 0);
    if (/falls with x/.test(headline)) assert.ok(x.upper < 0);
    for (const [, word, level] of headline.matchAll(/(higher|lower) with arm=(\w) than with p/g)) {
      const effect = levels.find(({ name }) => name === `arm=${level}`);
      assert.ok(word === "higher" ? effect.lower > 0 : effect.upper < 0);
    }
    const { step, estimate } = stepped(x, reply.features[0]);
    assert.equal(step, { 0.003: "0.001", 0.3: "0.1", 10: "1", 5e4: "10,000" }[scale]);
    assert.ok(Math.abs(estimate) <= 0.5);
  }
  assert.ok(held > 20);
});

test("units, pairs and tries are named", async () => {
  const rows = (models, tries) =>
    models.flatMap((model) =>
      range(30).flatMap((item) =>
        range(tries).map((turn) => ({ model, item, y: Number(turn < item % (model === "a" ? 2 : 3)) })),
      ),
    );
  const question = { outcome: "y", cluster: "item", group_by: "model" };
  const basis = async (fields, data) => (await ask(groupsVerdict, { ...question, ...fields, data })).basis;
  assert.equal(await basis({}, rows(["a", "b"], 1)), "The groups are paired, on 30 units.");
  assert.match(await basis({}, rows(["a", "b"], 4)), /paired, on 30 units\. The intervals .* are approximate\./);
  assert.match(await basis({}, rows(["a", "b"], 4).slice(40)), /partly paired, on 20 units/);
  assert.match(
    await basis({ reduce: "any" }, rows(["a", "b"], 4)),
    /^Each rate is the share of units with any success\./,
  );
  // Half of a's items have a success, and two thirds of b's.
  assert.match(await basis({ pass_at: [4] }, rows(["a", "b"], 4)), /pass@4 is 66\.7% for b and 50\.0% for a\./);
  const { headline } = await ask(estimateVerdict, {
    outcome: "y",
    cluster: "item",
    reduce: "any",
    data: rows(["a"], 4),
  });
  assert.equal(headline, "The share of units with any success is 50.0% (15 of 30).");
});
