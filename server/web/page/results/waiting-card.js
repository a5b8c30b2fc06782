// The card that stands above the results while a reply is slow: a large upload, or a server that does not answer.
import { element } from "../dom.js";

const PROGRESS_FROM_BYTES = 1e6;
const PATIENCE_MS = 5000;

export function waitingCard() {
  const progress = element("progress");
  const text = element("span");
  const card = element("label", { className: "card waiting", hidden: true }, text, progress);
  let patience = 0;

  function reportSilence() {
    card.hidden = false;
    text.textContent = "The server has not answered yet. Still waiting…";
    progress.removeAttribute("value");
  }

  function start() {
    clearTimeout(patience);
    patience = setTimeout(reportSilence, PATIENCE_MS);
  }

  function end() {
    clearTimeout(patience);
    card.hidden = true;
  }

  /** @param {ProgressEvent} event */
  function showProgress({ loaded, total }) {
    if (total < PROGRESS_FROM_BYTES) return;
    start();
    card.hidden = false;
    Object.assign(progress, { max: total, value: loaded });
    const sent = `Uploading ${(loaded / 1e6).toFixed(1)} of ${(total / 1e6).toFixed(1)} MB`;
    text.textContent = loaded < total ? sent : "Computing";
  }

  return { card, start, end, showProgress };
}
