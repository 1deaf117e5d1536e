// The dashboard: a header, and pages that are built on their first visit.

import { isDialogOpen } from "../controls/dialog.js";
import { buttonGroup, failureMessage, icon, make } from "../controls/dom.js";
import { Link } from "../kernel/link.js";
import { linked, lookUp } from "../kernel/widget-models.js";
import { rememberChoices } from "../state/remembered-choices.js";
import { sessionOf } from "../state/session.js";
import { makeFrame } from "../views/frame.js";
import { attachToWindow, header } from "../views/page-header.js";
import { fillStudio } from "./label/page.js";
import { stepStrip } from "./step-strip.js";

/** @import { View } from "../views/frame.js" */

const FIRST = "Label";
/** @type {Record<string, string>} What each page is for, in the order in which they are used. */
const DETECTING = {
  Import: "Bring in logs, labels, levels, avatars and videos",
  Record: "Record people here, at a desk or in a headset",
  Label: "Replay people, label what you see, and train a model",
  Compare: "Find out which model is better",
  Live: "Run a model on a live game, and set up triggers",
};
/** @type {Record<string, string>} */
const CHARACTERS = {
  Crowd: "Choose whom a character looks at in a crowd",
  Teach: "Teach a character body language by rating what it does",
  Audience: "Give a talk to a virtual audience",
};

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
    showChosen(name);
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
  const [tabs, steps] = [pageTabs(names, visit), stepStrip(shell, session, visit)];
  /** @param {string} name */
  function showChosen(name) {
    tabs.mark(name);
    steps.setPage(name in DETECTING ? name : "");
  }
  showChosen(start);
  const before = [model.get("_has_start_page") && startPageLink(), tabs.element];
  const top = make(
    "div",
    "",
    header(shell, session, { before, after: steps.toggle }),
    steps.element,
  );
  // The page gets the keys after a click, or Space would press the same button again.
  top.addEventListener("click", ({ target, detail: clicks }) => {
    const isButton = target instanceof Element && target.closest("button");
    if (isButton && (clicks || !isButton.isConnected) && !isDialogOpen()) shell.root.focus();
  });
  pages.addEventListener("wb-visit", (event) => {
    const name = /** @type {CustomEvent} */ (event).detail;
    if (names.includes(name)) visit(name);
  });
  // After a reload, Back can lead to the start page's address without loading that page.
  const { search } = location;
  const isElsewhere = () => model.get("_has_start_page") && location.search !== search;
  const follow = () => (isElsewhere() ? location.reload() : visit(addressed()));
  addEventListener("popstate", follow, { signal });
  pages.append(first);
  const app = el.appendChild(make("div", "wb wb-page wb-column", top, pages));
  signal.addEventListener("abort", () => app.remove());
  // The browser would open a file that misses a drop zone, and so leave the app.
  app.ondragover = app.ondrop = (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    if (event.type === "drop" && names.includes("Import"))
      session.notify("Nothing was imported. Go to the Import page, and drop the files there.");
  };
  session.watch("blind", () => app.classList.toggle("wb-blind", !!session.blind), signal);
  attachToWindow(shell, session);
  await Promise.all([fillStudio(frame, model, session), start === FIRST || visit(start)]);
}

/**
 * Create the tabs of the pages in their two groups, and a `mark` function that shows one as chosen.
 * @param {string[]} offered The pages that this dashboard has.
 * @param {(name: string) => void} visit
 */
function pageTabs(offered, visit) {
  const groups = Object.entries({ "Make a detector": DETECTING, Characters: CHARACTERS }).map(
    ([title, purposes]) => {
      const names = Object.keys(purposes).filter((name) => offered.includes(name));
      const { buttons, mark } = buttonGroup(
        names,
        (name) => void visit(name),
        (name) => purposes[name],
      );
      const caption = make("span", "", { "aria-hidden": true }, title);
      const group = { role: "group", "aria-label": title };
      return { element: make("div", "wb-tab-group", group, caption, ...buttons), mark };
    },
  );
  const elements = groups.map(({ element }) => element);
  return {
    element: make("nav", "wb-tabs wb-page-tabs", { "aria-label": "Pages" }, ...elements),
    /** @param {string} name */
    mark: (name) => groups.forEach(({ mark }) => mark(name)),
  };
}

/** Create the link back to the start page. */
function startPageLink() {
  const properties = { href: location.pathname, title: "Open or make another project" };
  return make("a", "wb-button wb-quiet", properties, icon("left"), "Projects");
}
