// Shows the view that the address names.
import { find } from "./dom.js";
import { acceptDrops } from "./forms/drop.js";
import { mount } from "./view.js";
import { compareView } from "./views/compare.js";
import { estimateView } from "./views/estimate.js";
import { planView } from "./views/plan.js";
import { regressView } from "./views/regress.js";
import { simulateView } from "./views/simulate.js";

const pages = [estimateView, compareView, planView, regressView, simulateView].map((view) => ({
  name: view.name,
  tab: find(document, `.tabs [href="#${view.name}"]`, HTMLAnchorElement),
  ...mount(view),
}));
let current = pages[0];

function route() {
  const [name, ...query] = location.hash.slice(1).split("?");
  current = pages.find((page) => page.name === name) ?? pages[0];
  for (const page of pages) {
    page.section.hidden = page !== current;
    page.tab.ariaCurrent = page === current ? "page" : null;
  }
  document.title = `${current.tab.text} · bernoulli`;
  current.open(new URLSearchParams(query.join("?")));
}

find(document, "main", HTMLElement).append(...pages.map((page) => page.section));
acceptDrops(() => current.takeFiles);
addEventListener("hashchange", route);
route();
