// What a test does with the view on show, and reads from it, as a person would.

/** Waits until the view on show has answered its latest input. A locator would look only twice a second. */
export function settled(page) {
  return page.evaluate(async () => {
    const deadline = Date.now() + 20_000;
    while (!document.querySelector(".view:not([hidden]) .results:not([aria-busy]) > *")) {
      if (Date.now() > deadline) throw new Error("the view has not answered");
      await new Promise((resolve) => setTimeout(resolve, 10));
    }
  });
}

const plain = (text) => text.replaceAll("\u00a0", " ");

export function userOf(page, base) {
  const view = page.locator(".view:not([hidden])");
  const form = view.locator("form");
  const field = (label) => form.getByLabel(label).locator("visible=true");
  const textOf = async (selector) => plain(await view.locator(selector).textContent());
  const unfold = () => form.locator("details").evaluateAll((all) => all.forEach((details) => (details.open = true)));
  const chip = (group, label) => form.getByRole("group", { name: group }).getByLabel(label, { exact: true });

  async function act(action) {
    await action;
    await settled(page);
  }

  async function use(action) {
    await unfold();
    await act(action());
  }

  async function arrive(navigation, name) {
    await navigation;
    await act(page.locator(`#${name}-view`).waitFor());
  }

  return {
    view,
    field,
    chip,
    /** A change of the hash alone is answered a moment later, in the next frame at the latest. */
    open: (hash = "") =>
      act(page.goto(`${base}/${hash}`).then(() => page.evaluate(() => new Promise(requestAnimationFrame)))),
    visit: (tab) => arrive(page.getByRole("link", { name: tab, exact: true }).click(), tab.toLowerCase()),
    goBackTo: (name) =>
      arrive(
        page.evaluate(() => history.back()),
        name,
      ),
    reload: () => act(page.reload()),
    type: (label, text) => use(() => field(label).fill(text)),
    choose: (label, option) => use(() => field(label).selectOption(option)),
    check: (label) => use(() => field(label).check()),
    uncheck: (label) => use(() => field(label).uncheck()),
    tick: (group, label) => use(() => chip(group, label).click()),
    press: (name) => act(view.getByRole("button", { name, exact: true }).click()),
    chooseFile: (path) => act(view.locator("[type=file]").setInputFiles(path)),

    /** Takes the name and the content of each file. A content is text, or a Buffer. */
    async drop(...namesAndContents) {
      const texts = namesAndContents.map((item, index) => (index % 2 ? Buffer.from(item).toString("base64") : item));
      await act(
        page.evaluate((texts) => {
          const dataTransfer = new DataTransfer();
          for (let index = 0; index < texts.length; index += 2) {
            const bytes = Uint8Array.from(atob(texts[index + 1]), (byte) => byte.charCodeAt(0));
            dataTransfer.items.add(new File([bytes], texts[index]));
          }
          document.querySelector("main").dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true }));
        }, texts),
      );
    },

    /** Through the clipboard, over all that the box holds. The context needs the permission to write there. */
    async paste(label, text) {
      await page.evaluate((text) => navigator.clipboard.writeText(text), text);
      await field(label).press("Control+a");
      await act(field(label).press("Control+v"));
    },

    headline: () => textOf(".headline"),
    support: () => textOf(".support"),
    basis: () => textOf(".basis"),
    advice: () => textOf(".empty p"),
    snippet: (language) => view.locator(`pre.${language}`).textContent(),
    chosen: (label) => field(label).evaluate((select) => select.selectedOptions[0].text),
    errorOf: async (label) => page.locator(`#${await field(label).getAttribute("aria-describedby")}`).textContent(),
    /** The name of the control that the page points out as the next step. */
    pointedOut: () => form.locator(".next").locator("visible=true").getAttribute("name"),
    isRed: async () => (await view.locator(".refused, .error, [aria-invalid]").count()) > 0,
    warnings: () => view.locator(".warnings a").evaluateAll((links) => links.map(({ hash }) => hash.slice(1))),
    reading: () =>
      view
        .locator(".reading > div")
        .evaluateAll((facts) =>
          Object.fromEntries(facts.map((fact) => [...fact.children].map((part) => part.textContent))),
        ),
    rows: (label) =>
      view
        .locator(`[aria-label="${label}"] tbody tr`)
        .evaluateAll((rows) => rows.map((row) => [...row.cells].map((cell) => cell.textContent))),
    /** A forest plot's rows, each as its texts. */
    plotted: (label) =>
      view
        .locator(`.forest[aria-label="${label}"] li:not(.axis)`)
        .evaluateAll((rows) => rows.map((row) => row.innerText.replaceAll("\u00a0", " ").split(/\n+/))),
  };
}
