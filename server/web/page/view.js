// Keeps a view's results, address and sample request in step with its form.
import { Problem, Prompt, send } from "./api.js";
import { button, element, present } from "./dom.js";
import { clearFieldError, showFieldError } from "./forms/errors.js";
import { fillForm, linkOf, showSource, valuesOf } from "./forms/form.js";
import { destroyDetachedCharts } from "./plots/chart.js";
import { requestCard } from "./request-card.js";
import { codeLink } from "./results.js";

/** @typedef {import("./dom.js").Child} Child */

/**
 * @typedef {object} View
 * @property {(link: URLSearchParams) => void} [prepare] makes the controls that a link's values need
 * @property {(values: Record<string, string>, signal: AbortSignal) => Promise<import("./api.js").ApiRequest>} request
 * @property {(reply: any, signal: AbortSignal) => Promise<Child[]>} present
 * @property {(problem: Problem) => Child} [explain] its own account of a problem
 * @property {(reply: any) => Record<string, string>} [chosen] what the server chose, and a link must repeat
 */

const TYPING_PAUSE_MS = 300;
const PROGRESS_FROM_BYTES = 1e6;

/**
 * @param {HTMLFormElement} form
 * @param {View} view
 * @param {(link: string) => void} onLink
 * @returns {(link: URLSearchParams) => void} opens the view on a link's values
 */
export function mount(form, view, onLink) {
  const results = element("div", { className: "results" });
  const status = element("p", { className: "unseen", role: "status" });
  const progress = element("progress");
  const progressText = element("span");
  const upload = element("label", { className: "card upload", hidden: true }, progressText, progress);
  const sample = requestCard();
  form.after(element("div", { className: "output" }, status, upload, results, sample.card));

  let latest = new AbortController();
  let pause = 0;
  /** @type {string | undefined} */
  let shownLink;

  /** @param {ProgressEvent} event */
  function showProgress({ loaded, total }) {
    upload.hidden = total < PROGRESS_FROM_BYTES;
    Object.assign(progress, { max: total, value: loaded });
    const sent = `Uploading ${(loaded / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
    progressText.textContent = loaded < total ? sent : "Computing";
  }

  /** @param {Problem} problem */
  function problemCard(problem) {
    const prompt = problem instanceof Prompt;
    const besideField = !prompt && showFieldError(form, problem);
    return element(
      "div",
      { className: prompt ? "card empty" : "card empty refused" },
      element("h2", { className: "headline" }, problem.title),
      element("p", {}, besideField ? "The reason is beside the field." : problem.message, " ", codeLink(problem.code)),
      !prompt && !besideField && button("Try again", run),
    );
  }

  /** Drops whatever is under way, so that a late reply never overwrites a newer one. */
  function cancel() {
    clearTimeout(pause);
    latest.abort();
    latest = new AbortController();
    showSource(form);
    results.ariaBusy = "true";
    return latest.signal;
  }

  async function run() {
    const signal = cancel();
    let request, reply, content, problem;
    try {
      request = await view.request(valuesOf(form), signal);
      reply = await send(request, signal, showProgress);
      content = await view.present(reply, signal);
    } catch (error) {
      problem = error;
    }
    if (signal.aborted) return;
    if (problem && !(problem instanceof Problem)) throw problem;

    clearFieldError(form);
    if (problem instanceof Problem) content = [view.explain?.(problem) || problemCard(problem)];
    results.replaceChildren(...present(content ?? []));
    destroyDetachedCharts();
    results.ariaBusy = null;
    upload.hidden = true;
    status.textContent = results.querySelector(".headline")?.textContent ?? "";

    const { link, complete } = linkOf(form, reply && view.chosen?.(reply));
    sample.show(request, complete);
    onLink((shownLink = link));
  }

  form.addEventListener("input", ({ target }) => {
    const typed =
      target instanceof HTMLTextAreaElement || (target instanceof HTMLInputElement && target.type === "text");
    if (!typed) return void run();
    cancel();
    pause = setTimeout(run, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", (event) => event.preventDefault());

  return (link) => {
    if (String(link) === shownLink) return;
    view.prepare?.(link);
    fillForm(form, link);
    run();
  };
}
