// The start page: try a sample, make a project for your own logs, or open a recent project.

import { button, download, fill, icon, make, setText } from "../../controls/dom.js";
import { textBox } from "../../controls/fields.js";
import { openForm } from "../../controls/form-dialog.js";
import { taskStatus } from "../../controls/task-status.js";
import { linkedRemote } from "../../kernel/remote.js";
import { lookUp } from "../../kernel/widget-models.js";

/** @import { Child } from "../../controls/dom.js" */
/** @import { RecentProject } from "../../kernel/messages.js" */
/** @import { Remote } from "../../kernel/remote.js" */
/** @import { View } from "../../views/frame.js" */

/**
 * What the parts of the start page share.
 * @typedef {object} Start
 * @property {HTMLElement} root
 * @property {Remote<"StartState">} remote
 * @property {AbortSignal} signal
 * @property {(key: string, page?: string) => Promise<void>} open Replaces the start page with a project.
 * @property {(error: Error) => void} failed
 */

const PURPOSE =
  "Replay your players in 3D, label what you see, and train a detector that runs in your game.";
const EXAMPLE_LOGS = "example-logs-openxr.zip";
const STOPPED = "The workbench has stopped. Start it again, and then reload this page.";

/**
 * Render the start page.
 * @param {View<"StartPage">} view
 */
export async function render({ model, el, signal, mount }) {
  const remote = await linkedRemote(model, "_requests");
  const root = make("div", "wb wb-page wb-start-page", { tabIndex: -1 });
  const problem = make("p", "wb-message wb-error", { role: "alert" }, model.get("_problem"));
  /** @param {Error} error */
  const failed = ({ message }) => setText(problem, message);
  remote.link.on("state", () => remote.link.state === "lost" && setText(problem, STOPPED), signal);

  // Back and Forward can lead to the address of another project, which needs another kernel.
  let { search } = location;
  addEventListener("popstate", () => location.search === search || location.reload(), { signal });

  /** @type {Start["open"]} */
  async function open(key, page) {
    if (root.inert) return;
    root.inert = true;
    try {
      const app = await lookUp(model, await remote.link.ask("open", { key }));
      // With the project in the address, a reload or a second tab opens the same project.
      history.pushState(null, "", `?project=${key}${page ? `#${page}` : ""}`);
      search = location.search;
      await mount(app, el);
      root.remove();
    } catch (error) {
      root.inert = false;
      failed(/** @type {Error} */ (error));
    }
  }

  const start = { root, remote, signal, open, failed };
  root.append(
    make(
      "main",
      "wb-stack",
      make("h1", "", "Body Language Workbench"),
      make("p", "wb-soft wb-purpose", PURPOSE),
      problem,
      make("div", "wb-start-choices", ownLogsCard(start), sampleCard(start)),
      recentCard(start),
    ),
  );
  el.append(root);
  signal.addEventListener("abort", () => root.remove());
}

/**
 * @param {string} title
 * @param {...Child} content
 */
function card(title, ...content) {
  return make("section", "wb-card wb-stack", make("h2", "", title), ...content);
}

/**
 * Create the card that makes a project and goes to its Import page.
 * @param {Start} start
 */
function ownLogsCard({ remote, open, failed }) {
  const name = textBox("Name of the project", "", undefined, "Your project’s name");
  const problem = make("p", "wb-problem", { role: "alert" });
  const create = make("button", "wb-button wb-primary", { type: "submit" }, "Make a project");
  const form = make("form", "wb-row", name, create);
  name.classList.add("wb-grow");
  form.onsubmit = async (event) => {
    event.preventDefault();
    create.disabled = true;
    setText(problem, "");
    try {
      await open(await remote.link.ask("create", { name: name.value }), "Import");
    } catch (error) {
      setText(problem, /** @type {Error} */ (error).message);
    }
    create.disabled = false;
  };
  const about =
    "Make a project, and drop in files that record where your players’ heads, hands or bodies were. They can come from a game, a Kinect or motion capture.";
  const place = make("small", "", `Projects stay on this computer, in ${remote.get("folder")}.`);
  return card(
    "Start from your own logs",
    make("p", "", about),
    form,
    problem,
    place,
    exampleLogs(remote, failed),
  );
}

/**
 * Create the offer of logs for someone who has none.
 * @param {Start["remote"]} remote
 * @param {Start["failed"]} failed
 */
function exampleLogs(remote, failed) {
  const status = make("small", "", { role: "status" }, "No logs yet?");
  async function fetchLogs() {
    setText(status, "Simulating four players…");
    try {
      download(EXAMPLE_LOGS, await remote.link.ask("example logs", {}));
    } catch (error) {
      setText(status, "No logs yet?");
      return failed(/** @type {Error} */ (error));
    }
    setText(
      status,
      "Make a project, and drop this zip into it. When you are asked for the engine, choose OpenXR.",
    );
  }
  const hint = "Download the logs of four simulated players, as one zip";
  return make(
    "div",
    "wb-row",
    status,
    button("Download example logs", hint, fetchLogs, "wb-small"),
  );
}

/**
 * Create the card that builds and opens a sample.
 * @param {Start} start
 */
function sampleCard({ remote, signal, open, failed }) {
  /** @param {boolean} reception */
  const ask = (reception) => remote.link.ask("sample", { reception }).catch(failed);
  let page = "";
  const study = button("Try the sample", "", () => ((page = ""), ask(false)), "wb-primary");
  const reception = button("Try the crowd sample", "", () => ((page = "Crowd"), ask(true)));
  remote.on("sample", () => remote.get("sample") && open(remote.get("sample"), page), signal);
  const about =
    "In the sample, simulated players meet a character in a small room. It is already labelled, so you can press Train at once.";
  return card(
    "Look around first",
    make("p", "", about),
    make("div", "wb-row wb-wrap", study, reception),
    taskStatus(remote, "building", () => remote.link.tell("cancel"), signal),
    make("small", "", "The crowd sample shows a character choosing whom to look at."),
  );
}

/**
 * Create the card that lists the recent projects, and opens any other by its folder.
 * @param {Start} start
 */
function recentCard(start) {
  const { root, remote, signal, open } = start;
  const list = make("ul", "wb-recent");
  const none = make("p", "wb-soft", "The projects that you open will be listed here.");
  function show() {
    const projects = remote.get("recent");
    fill(list, ...projects.map((project) => recentItem(start, project)));
    [list.hidden, none.hidden] = [!projects.length, !!projects.length];
  }
  remote.watch("recent", show, signal);

  function askForFolder() {
    const folder = textBox("Folder", "", undefined, "The path of the project’s folder");
    const help =
      "Copy the folder’s path from your file manager, and paste it here. If someone has sent you a project as a zip, unzip it first.";
    const find = () =>
      remote.link.ask("find", { folder: folder.value }).then((key) => void open(key));
    openForm(root, "Open a project’s folder", "Open", find, make("p", "", help), folder);
    folder.focus();
  }
  const other = make("div", "", button("Open a folder…", "", askForFolder));
  return card("Open a recent project", list, none, other);
}

/**
 * @param {Start} start
 * @param {RecentProject} project
 */
function recentItem({ remote, open, failed }, { key, title, path, opened }) {
  const day = new Date(1000 * opened).toLocaleDateString("en-GB", { dateStyle: "medium" });
  const text = [make("b", "", title), make("span", "wb-soft", day), make("small", "", path)];
  const forget = () => remote.link.ask("forget", { key }).catch(failed);
  const hint = `Remove ${title} from this list. Its folder is not deleted.`;
  return make(
    "li",
    "wb-row",
    button(text, "", () => open(key), "wb-quiet wb-grow"),
    button(icon("close"), hint, forget, "wb-quiet"),
  );
}
