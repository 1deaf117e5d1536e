// The dashboard: a header, and pages that are built on their first visit.

import { failureMessage, make, tabs } from "../controls/dom.js";
import { Link } from "../kernel/link.js";
import { linked, lookUp } from "../kernel/widget-models.js";
import { rememberChoices } from "../state/remembered-choices.js";
import { sessionOf } from "../state/session.js";
import { makeFrame } from "../views/frame.js";
import { attachToWindow, header } from "../views/page-header.js";
import { fillStudio } from "./label/page.js";

/** @import { View } from "../views/frame.js" */

const FIRST = "Label";

/**
 * Render the dashboard, starting on the page that the address names.
 * @param {View<"Dashboard">} view
 */
export async function render({ model, el, signal, mount }) {
  const [session, link] = [await sessionOf(model), new Link(await linked(model, "_requests"))];
  await rememberChoices(session, signal);
  const [pages, first] = [make("div", "wb-pages"), make("div")];
  const built = new Map([[FIRST, first]]);
  const frame = makeFrame({ el: first, signal }, session.playback, session, "wb-column wb-fill");
  const shell = {
    signal,
    get root() {
      const roots = /** @type {HTMLElement[]} */ ([...pages.querySelectorAll(".wb")]);
      return roots.findLast((root) => root.getClientRects().length) ?? pages;
    },
  };

  /**
   * Switch to a page, and build it if this is its first visit.
   * @param {string} name
   */
  async function visit(name) {
    session.labelling.stop();
    session.playback.clock.pause();
    session.dismissError();
    // Each page is a step in the browser's history, or Back would leave the app and end its kernel.
    const address = name === FIRST ? location.href.split("#")[0] : `#${name}`;
    if (name !== addressed()) history.pushState(null, "", address);
    top.classList.toggle("wb-elsewhere", name !== FIRST);
    const page = built.get(name) ?? make("div");
    for (const other of built.values()) other.hidden = other !== page;
    if (!built.has(name)) {
      built.set(name, pages.appendChild(page));
      try {
        await mount(await lookUp(model, await link.ask("page", { name })), page);
      } catch (error) {
        page.append(failureMessage(`The ${name} page could not be opened. ${error}`));
      }
    }
    shell.root.focus();
  }

  const names = [FIRST, ...model.get("_later_pages")];
  // The other pages would show what blind mode hides.
  const addressed = () =>
    names.find((name) => !session.blind && location.hash === `#${name}`) ?? FIRST;
  const start = addressed();
  const top = header(shell, session, tabs("Pages", names, start, visit));
  top.addEventListener("click", ({ target }) => {
    if (target instanceof HTMLButtonElement) shell.root.focus();
  });
  /** @param {string} name */
  const pressTab = (name) =>
    top
      .querySelectorAll("nav button")
      .forEach((tab) => tab.textContent === name && /** @type {HTMLElement} */ (tab).click());
  pages.addEventListener("wb-visit", (event) =>
    pressTab(/** @type {CustomEvent} */ (event).detail),
  );
  addEventListener("popstate", () => pressTab(addressed()), { signal });
  pages.append(first);
  const app = el.appendChild(make("div", "wb wb-page wb-column", top, pages));
  signal.addEventListener("abort", () => app.remove());
  session.watch("blind", () => app.classList.toggle("wb-blind", !!session.blind), signal);
  attachToWindow(shell, session);
  await Promise.all([fillStudio(frame, model, session), start === FIRST || visit(start)]);
}
