// Runs the web package's example in a tab of its own. Every file becomes a blob URL, so the tab needs
// no server, no download and no internet.

import { make } from "../controls/dom.js";

/** @import { Session } from "../state/session.js" */

const PAGE = "example/index.html";
const RELATIVE_PATH = /"(\.\.?\/[^"\s]+)"/g;

/** A new tab. Create it during the user's click, or the browser blocks it as a pop-up. */
export class ExampleTab {
  #window = window.open();

  constructor() {
    const waiting = this.#window?.document;
    if (!waiting) return;
    waiting.title = "Body language example";
    waiting.documentElement.style.cssText =
      "color-scheme: dark; font: 16px system-ui; text-align: center; padding-top: 40vh";
    waiting.body.textContent = "The workbench is checking the model and preparing the example…";
  }

  /**
   * Show a page in the tab. Return false if the browser blocked the tab, or the user has closed it.
   * @param {string} url
   */
  show(url) {
    if (!this.#window || this.#window.closed) return false;
    this.#window.location.replace(url);
    return true;
  }

  close() {
    this.#window?.close();
  }
}

/**
 * Return the URL of the example's page. Blind mode or an erasure ends the example in every tab.
 * @param {Session} session
 * @param {Record<string, string>} sources What Python's `example_sources` returns.
 * @param {DataView | null} recording What Python's `replay_file` returns.
 */
export function examplePage(session, sources, recording) {
  /** @type {string[]} */
  const urls = [];
  /** @type {(content: string | DataView, type?: string) => string} */
  const urlOf = (content, type = "text/javascript") => {
    urls.push(URL.createObjectURL(new Blob([/** @type {BlobPart} */ (content)], { type })));
    return urls[urls.length - 1];
  };
  /**
   * A blob has no folder. So a module gets a name in the import map, and other files get URLs.
   * @type {(text: string, name: string) => string}
   */
  const linked = (text, name) =>
    text.replace(RELATIVE_PATH, (unchanged, relative) => {
      const path = new URL(relative, `file:///${name}`).pathname.slice(1);
      if (!(path in sources)) return unchanged;
      return `"${path.endsWith(".js") ? path : urlOf(sources[path], "text/plain")}"`;
    });

  const modules = Object.keys(sources).filter((name) => /^(?!three\/).*\.js$/.test(name));
  const imports = Object.fromEntries([
    ...modules.map((name) => [
      name,
      urlOf(`${linked(sources[name], name)}\n//# sourceURL=${name}`),
    ]),
    ["three", urlOf(sources["three/adapter.js"])],
  ]);
  const page = new DOMParser().parseFromString(linked(sources[PAGE], PAGE), "text/html");
  const channel = `workbench example ${Math.random()}`;
  page
    .querySelector("[type=importmap]")
    ?.replaceWith(
      make("script", "", { type: "importmap" }, JSON.stringify({ imports })),
      make("script", "", { src: urlOf(sources["three/r97.js"]) }),
      make("script", "", `(${endOnMessage})(${JSON.stringify(channel)})`),
    );
  page
    .querySelector("[rel=stylesheet]")
    ?.replaceWith(make("style", "", sources["example/style.css"]));
  page.documentElement.dataset.inWorkbench = "";
  if (recording) page.documentElement.dataset.recording = urlOf(recording, "text/plain");

  const ended = new AbortController();
  /** @param {string} reason */
  function end(reason) {
    ended.abort();
    for (const url of urls) URL.revokeObjectURL(url);
    const tabs = new BroadcastChannel(channel);
    tabs.postMessage(`This example has stopped, because ${reason}. You can close this tab.`);
    tabs.close();
  }
  session.on("erasure", () => end("a participant was erased"), ended.signal);
  session.on("blind", () => session.blind && end("you are labelling blind"), ended.signal);
  // eslint-disable-next-line no-restricted-properties -- This only reads the package's own page.
  return urlOf(`<!doctype html>${page.documentElement.outerHTML}`, "text/html");
}

/**
 * Replace the page with the text of the first message on a channel. This runs in the example's tab.
 * @param {string} channel
 */
function endOnMessage(channel) {
  new BroadcastChannel(channel).onmessage = ({ data }) =>
    location.replace(URL.createObjectURL(new Blob([data], { type: "text/plain" })));
}
