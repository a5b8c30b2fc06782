// The card that gives a result's link and its request, ready to copy.
import { button, element } from "../dom.js";
import { folded } from "./parts.js";
import { asCurl, asFetch } from "./snippets.js";

/** @import { Holds } from "../state/link.js" */

const COPIED_MS = 1500;

/** @type {Record<Holds, string>} */
const LINK_NOTES = {
  inputs: "The link holds your inputs, so it shows the same to anyone.",
  columns: "The link holds the columns in use and none of the others, and gives the same answer.",
  counts: "The link holds the counts and not the table, and gives the same answer.",
  settings: "A link cannot carry this table, so it holds the settings alone. Send the table with it.",
};

/** @param {string} language */
function snippet(language) {
  const code = element("pre", { className: language, tabIndex: 0 });
  const label = `Copy ${language}`;
  const copy = button(label, async () => {
    try {
      await navigator.clipboard.writeText(code.textContent ?? "");
      copy.textContent = "Copied";
    } catch {
      // A page served over plain HTTP from another machine has no clipboard.
      getSelection()?.selectAllChildren(code);
      copy.textContent = "Selected: now copy it";
    }
    setTimeout(() => (copy.textContent = label), COPIED_MS);
  });
  copy.ariaLive = "polite";
  return { code, block: element("div", { className: "snippet" }, copy, code) };
}

/** @param {string} view */
export function shareCard(view) {
  const [link, curl, script] = ["link", "curl", "fetch"].map(snippet);
  const note = element("p", { className: "hint" });
  const requests = folded("Make this request yourself", curl.block, script.block);
  const card = element(
    "section",
    { className: "card", hidden: true },
    element("h2", {}, "Share"),
    note,
    link.block,
    requests,
  );

  /**
   * @param {import("../api.js").ApiRequest | undefined} request
   * @param {string} query of the link
   * @param {Holds} holds
   */
  function show(request, query, holds) {
    card.hidden = !request;
    if (!request) return;
    note.textContent = LINK_NOTES[holds];
    link.code.textContent = new URL(`#${view}?${query}`, location.href).href;
    curl.code.textContent = asCurl(request);
    script.code.textContent = asFetch(request, view);
  }

  return { card, show };
}
