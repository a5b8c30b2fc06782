// Keeps a view's form, results and address in step with its state.
import { answer } from "./answer.js";
import { element, present } from "./dom.js";
import { clearMark, markField } from "./forms/marks.js";
import { stack } from "./forms/layout.js";
import { destroyDetachedCharts } from "./plots/chart.js";
import { shareCard } from "./results/share-card.js";
import { waitingCard } from "./results/waiting-card.js";
import { applyLink, linkOf } from "./state/link.js";
import { newMark, recall, remember } from "./state/session.js";
import { tableOf, takeFiles } from "./state/state.js";

/** @import { ApiRequest, Call } from "./api.js" */
/** @import { Child } from "./dom.js" */
/** @import { Control } from "./forms/controls.js" */
/** @import { Advice } from "./results/advice.js" */
/** @import { Offer } from "./results/offers.js" */
/** @import { State } from "./state/state.js" */
/** @import { Table } from "./state/table.js" */

/**
 * @typedef {object} Answering what results are made from, besides a reply
 * @property {State} state
 * @property {Asked} asked the fields of the request
 * @property {(edit: () => void) => void} change edits the state, and answers it anew
 */

/** @typedef {Call & Answering} Context */

/**
 * @template {State} [Own=State] its state
 * @typedef {object} View
 * @property {string} name in the address
 * @property {string} title
 * @property {() => Own} initial the worked example that it opens on
 * @property {(state: Own) => Control[]} controls
 * @property {(state: Own, call: Call) => Promise<ApiRequest>} request
 * @property {(reply: any, context: Context) => Promise<Child[]>} present
 * @property {((table: Table) => Offer)[]} [offers] its own, about a table
 * @property {(refusal: Refusal, context: Context) => Advice | undefined} [advise] its own account of a refusal
 * @property {(reply: any, state: Own) => Partial<Own> | undefined} [equivalent] what gives the same reply, with no
 *   table and nothing left to chance
 */

const TYPING_PAUSE_MS = 300;

/** @param {HTMLElement} results */
function bringIntoSight(results) {
  const first = results.querySelector(".card");
  if (!first) return;
  if (first.clientHeight < innerHeight) first.scrollIntoView({ block: "nearest" });
  else results.scrollIntoView({ block: "start" });
}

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
    run("answer");
  }

  /**
   * On a phone the results lie below a long form, so a question or an answer that is awaited is brought into sight.
   * @param {"answer" | "question"} [awaited] which of them may be
   */
  async function run(awaited) {
    const signal = cancel();
    waiting.start();
    const answered = await answer(view, state, { signal, onProgress: waiting.showProgress, change });
    if (!answered) return;
    const { content, advice, request, standIn, paste } = answered;
    waiting.end();

    controls.show();
    clearMark(form);
    if (advice) markField(form, advice);
    results.replaceChildren(...present(content));
    results.ariaBusy = null;
    destroyDetachedCharts();
    const headline = results.querySelector(".headline")?.textContent ?? "";
    const isNewQuestion = advice?.actions.length && headline !== status.textContent;
    status.textContent = headline;

    const { query, holds } = linkOf(answered.state, view.initial(), standIn, paste);
    const table = tableOf(answered.state);
    if (table) table.counts = holds === "counts" ? standIn : undefined;
    link = query;
    writeAddress();
    share.show(request, query, holds);
    if (awaited === "answer" || (awaited === "question" && isNewQuestion)) bringIntoSight(results);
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
    const isTyped = event instanceof InputEvent && event.inputType && event.inputType !== "insertFromPaste";
    if (!isTyped) return void run("question");
    cancel();
    pause = setTimeout(() => run(), TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => event.preventDefault());
  addEventListener("pagehide", () => remember(view.name, session));

  const takesFiles = "file" in state.tables;
  return {
    section,
    open,
    takeFiles: takesFiles ? (/** @type {File[]} */ files) => change(() => takeFiles(state, files)) : null,
  };
}
