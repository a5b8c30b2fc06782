// Shows the view that the address names.
import { acceptDrops } from "./forms/drop.js";
import { buildForm } from "./forms/form.js";
import { find, findAll } from "./dom.js";
import { mount } from "./view.js";
import { compareView } from "./views/compare.js";
import { estimateView } from "./views/estimate.js";
import { regressView } from "./views/regress.js";
import { simulateView } from "./views/simulate.js";

const VIEWS = { estimate: estimateView, simulate: simulateView, compare: compareView, regress: regressView };

const pages = Object.entries(VIEWS).map(([name, makeView]) => {
  const section = find(document, `#${name}-view`, HTMLElement);
  const tab = find(document, `.tabs [href="#${name}"]`, HTMLAnchorElement);
  const form = find(section, "form", HTMLFormElement);
  buildForm(form);
  // The inputs go after the #, which a browser never sends, so they stay out of every log on the way.
  const open = mount(form, makeView(form), (link) => {
    tab.hash = `${name}?${link}`;
    if (!section.hidden) history.replaceState(null, "", tab.hash);
  });
  return { name, section, tab, open };
});

function route() {
  const [name, ...query] = location.hash.slice(1).split("?");
  const current = pages.find((page) => page.name === name) ?? pages[0];
  for (const page of pages) {
    page.section.hidden = page !== current;
    page.tab.ariaCurrent = page === current ? "page" : null;
  }
  document.title = `${current.tab.text} · bernoulli`;
  current.open(new URLSearchParams(query.join("?")));
}

acceptDrops(() => findAll(document, ".view:not([hidden]) [type=file]", HTMLInputElement)[0]);
addEventListener("hashchange", route);
route();
