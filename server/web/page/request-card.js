// The card that shows a view's request, ready to copy.
import { button, element } from "./dom.js";
import { asCurl, asFetch } from "./snippets.js";

const COPIED_MS = 1500;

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
  return { code, block: element("div", { className: "snippet" }, element("h3", {}, language), copy, code) };
}

export function requestCard() {
  const curl = snippet("curl");
  const script = snippet("fetch");
  const note = element("p", { className: "hint" });
  const title = element("h2", {}, "Make this request yourself");
  const card = element("section", { className: "card", hidden: true }, title, note, curl.block, script.block);

  /**
   * @param {import("./api.js").ApiRequest | undefined} request
   * @param {boolean} linked whether the page's address holds the data
   */
  function show(request, linked) {
    card.hidden = !request;
    if (!request) return;
    curl.code.textContent = asCurl(request);
    script.code.textContent = asFetch(request);
    note.textContent = linked
      ? "The address of this page holds the inputs too, so a link to it shows the same."
      : "A link to this page keeps the settings, but not a file or a long input.";
  }

  return { card, show };
}
