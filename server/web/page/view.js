// Keeps a view's form, results and address in step with its state.
import { Problem, send } from "./api.js";
import { element, present } from "./dom.js";
import { clearMark, markField } from "./forms/marks.js";
import { stack } from "./forms/layout.js";
import { destroyDetachedCharts } from "./plots/chart.js";
import { adviceCard, adviceOn } from "./results/advice.js";
import { tallyQuestion } from "./results/reading.js";
import { shareCard } from "./results/share-card.js";
import { waitingCard } from "./results/waiting-card.js";
import { applyLink, linkOf } from "./state/link.js";
import { newMark, recall, remember } from "./state/session.js";
import { tableOf, takeFile } from "./state/state.js";
import { learnFrom } from "./table/survey.js";

/** @import { ApiRequest } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Control } from "./forms/controls.js" */
/** @import { State } from "./state/state.js" */

/**
 * @typedef {object} Context what results are made from, besides a reply
 * @property {State} state
 * @property {AbortSignal} signal aborted once the state has changed again
 * @property {(edit: () => void) => void} change edits the state, and answers it anew
 */

/**
 * @template {State} [Own=State] its state
 * @typedef {object} View
 * @property {string} name in the address
 * @property {string} title
 * @property {() => Own} initial the worked example that it opens on
 * @property {(state: Own) => Control[]} controls
 * @property {(state: Own, signal: AbortSignal) => Promise<ApiRequest>} request
 * @property {(reply: any, context: Context) => Promise<Child[]>} present
 * @property {(state: Own) => string[]} [features] the columns that it uses unless they are left out
 * @property {(problem: Problem, context: Context) => Child} [explain] its own account of a refusal
 * @property {(reply: any, state: Own) => Own | undefined} [equivalent] a state that gives the same reply, with no
 *   table and nothing left to chance
 */

const TYPING_PAUSE_MS = 300;

/** @param {View<any>} view */
export function mount(view) {
  const session = recall(view.name) ?? { state: view.initial(), mark: newMark() };
  const { state } = session;
  const controls = stack(...view.controls(state));
  const form = element(
    "form",
    { className: "card", autocomplete: "off" },
    element("h1", {}, view.title),
    controls.node,
  );
  const results = element("div", { className: "results", tabIndex: -1 });
  const status = element("p", { className: "unseen", role: "status" });
  const waiting = waitingCard();
  const share = shareCard(view.name);
  const output = element("div", { className: "output" }, status, waiting.card, results, share.card);
  const section = element("section", { className: "view", id: `${view.name}-view`, hidden: true }, form, output);

  let latest = new AbortController();
  let pause = 0;
  /** @type {string | undefined} of the results on show */
  let link;

  /** The inputs go after the #, which a browser never sends, so they stay out of every log on the way. */
  function writeAddress() {
    if (!section.hidden) history.replaceState(session.mark, "", link && `#${view.name}?${link}`);
  }

  /** Drops whatever is under way, so that a late reply never overwrites a newer one. */
  function cancel() {
    clearTimeout(pause);
    latest.abort();
    latest = new AbortController();
    controls.show();
    results.ariaBusy = "true";
    return latest.signal;
  }

  /** @param {() => void} edit */
  function change(edit) {
    // The button that was pressed is about to go, and the focus would go with it.
    if (results.contains(document.activeElement)) results.focus({ preventScroll: true });
    edit();
    run();
  }

  /**
   * @param {Context} context
   * @returns {Promise<{request?: ApiRequest, reply?: AnyReply, problem?: Problem, content?: Child[]}>}
   */
  async function answer(context) {
    const table = tableOf(state);
    try {
      const request = await view.request(state, context.signal);
      const reply = await send(request, context.signal, waiting.showProgress);
      if (table) learnFrom(table, reply);
      return { request, reply, content: [tallyQuestion(context), ...(await view.present(reply, context))] };
    } catch (problem) {
      if (context.signal.aborted) return {};
      if (!(problem instanceof Problem)) {
        reportError(problem);
        return { problem: new Problem({ title: "Unexpected reply", detail: "The page could not show it." }) };
      }
      if (table) learnFrom(table, problem);
      return { problem };
    }
  }

  /**
   * @param {Problem} problem
   * @param {Context} context
   */
  function explain(problem, context) {
    const own = view.explain?.(problem, context);
    if (own) return own;
    const advice = adviceOn(problem, tableOf(state), view.features?.(state) ?? []);
    markField(form, advice);
    return adviceCard(advice, change);
  }

  async function run() {
    const context = { state, signal: cancel(), change };
    waiting.start();
    const { request, reply, problem, content = [] } = await answer(context);
    if (context.signal.aborted) return;
    waiting.end();

    controls.show();
    clearMark(form);
    results.replaceChildren(...present(problem ? [explain(problem, context)] : content));
    results.ariaBusy = null;
    destroyDetachedCharts();
    status.textContent = results.querySelector(".headline")?.textContent ?? "";

    const { query, holds } = linkOf(state, view.initial(), reply && view.equivalent?.(reply, state));
    link = query;
    writeAddress();
    share.show(request, query, holds);
  }

  /** @param {URLSearchParams} query of the address */
  function open(query) {
    // The state outranks an address that it wrote itself, however far Back, since it is newer and holds more.
    if (String(query) && history.state !== session.mark) {
      applyLink(state, view.initial(), query);
      session.mark = newMark();
      link = undefined;
    }
    writeAddress();
    if (link === undefined) run();
  }

  form.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.inputType)) return void run();
    cancel();
    pause = setTimeout(run, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pagehide", () => remember(view.name, session));

  const takesFiles = "file" in state.tables;
  return {
    section,
    open,
    takeFile: takesFiles ? (/** @type {File} */ file) => change(() => takeFile(state, file)) : null,
  };
}
