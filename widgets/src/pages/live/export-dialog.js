import { openDialog } from "../../controls/dialog.js";
import { button, download, icon, make, say } from "../../controls/dom.js";
import { choice, field } from "../../controls/fields.js";
import { taskStatus } from "../../controls/task-status.js";

/** @import { ExportState } from "./page.js" */

export const ENGINES = [
  ["unity", "Unity"],
  ["unreal", "Unreal"],
  ["godot", "Godot"],
  ["openxr", "OpenXR or WebXR"],
];
const FILES = [
  [".onnx", "Model"],
  [".card.md", "Card"],
  [".trace.json", "Test trace"],
];

/**
 * @param {HTMLElement} root
 * @param {ExportState} shipping
 */
export function openExport(root, shipping) {
  const { remote, facts } = shipping;
  const closed = new AbortController();
  let axes = ENGINES[0][0];

  /** @param {number} file */
  async function fetchFile(file) {
    const stem = `${facts.attitude}-${facts.model?.title}-${axes}`.replace(
      /[^\p{L}\p{N}-]+/gu,
      "_",
    );
    const bytes = await shipping.ask("fetch", { file });
    if (bytes) download(stem + FILES[file][0], bytes);
  }

  const files = FILES.map(([ending, name], file) =>
    button(
      [icon("download"), name],
      `Download the ${ending} file`,
      () => fetchFile(file),
      "wb-grow",
    ),
  );
  const verdict = make("p", "", { role: "status" });
  const made = make(
    "div",
    "wb-stack",
    { hidden: true },
    verdict,
    make("div", "wb-row wb-tight", {}, ...files),
  );
  const engine = choice(
    "Engine",
    ENGINES,
    axes,
    (chosen) => ((axes = chosen), (made.hidden = true)),
  );
  const start = button(
    "Export",
    "",
    () => shipping.ask("export", { axes, title: facts.model?.title }),
    "wb-primary",
  );
  const count = facts.rules.length;
  const about = `One ONNX file that takes poses in your engine’s axes. ${count ? "Your triggers are listed in it." : ""}`;
  const status = taskStatus(remote, "exporting", () => shipping.ask("cancel"), closed.signal);
  const form = [make("p", "wb-soft", {}, about), field("Engine", engine), start, status, made];
  const dialog = openDialog(
    root,
    `Export ${facts.model?.title}`,
    make("div", "wb-form wb-stack", {}, ...form),
  );

  remote.on(
    "exporting",
    () => (start.disabled = engine.disabled = remote.get("exporting").busy),
    closed.signal,
  );
  const ready = () => {
    const checked = remote.get("caution") || "It gives the same answers as the project.";
    say(verdict, `${checked} Hand these to the game’s programmer.`);
    made.hidden = false;
    fetchFile(0);
  };
  remote.on("ready", ready, closed.signal);
  dialog.addEventListener("close", () => (closed.abort(), remote.link.tell("cancel")));
}
