// The Import page's Avatar tab: the project's avatars, whom each is for, and its bones.

import { button, dropdown, fill, make, setOptions, setPressed } from "../../../controls/dom.js";
import { dropZone } from "../../../controls/drop-zone.js";
import { choice, field, numberBox, rebuild, tickBox } from "../../../controls/fields.js";
import { remarks } from "../../../controls/findings.js";
import { openOnArrowKeys } from "../../../controls/focus.js";
import { openForm } from "../../../controls/form-dialog.js";
import { emptyPlaceholder } from "../../../controls/tables.js";
import { taskStatus } from "../../../controls/task-status.js";
import { linkedRemote } from "../../../kernel/remote.js";
import { linked } from "../../../kernel/widget-models.js";
import { CHARACTER } from "../../../playback/motion.js";
import { boneList } from "./avatar-bones.js";
import { avatarPreview } from "./avatar-preview.js";
import { tabForFiles } from "./file-kinds.js";

/** @import { DroppedFile } from "../../../controls/drop-zone.js" */
/** @import { Details, WidgetModel } from "../../../kernel/contract.js" */
/** @import { AvatarDetails, AvatarSheet } from "../../../kernel/messages.js" */
/** @import { Tab } from "../page.js" */
/** @typedef {(changes: Omit<Details<"AvatarImportState", "change">, "name">) => unknown} Change */

const ROLES = new Map([
  [CHARACTER, "The character"],
  ["people", "All people"],
  ["partner", "The partner in Teach"],
  ["audience", "The audience"],
]);
const ADVICE =
  "An avatar is a 3D model of a person, with a skeleton. Use a .glb, .gltf or .vrm file. If its textures are separate files, drop them " +
  "with it. Bones from Mixamo, Unity, Unreal, VRoid, Blender and others are matched to body parts automatically.";

/** @param {string} actor */
const titleOf = (actor) => ROLES.get(actor) ?? actor;

/**
 * Fill the tab. This is called when the tab is first shown.
 * @param {Tab<"AvatarImportState">} tab
 * @param {WidgetModel<"Import">} model
 */
export async function avatarTab(tab, model) {
  const { element, remote, session, signal, ask, failed: onError } = tab;
  const newFor = dropdown("A new avatar is for");
  /** @param {DroppedFile[]} files */
  async function filter(files) {
    // A model without a skin stays here, so that the user is told why it cannot be an avatar.
    return (await tabForFiles(files)) === "Video" && (await tab.handOver(files)) ? [] : files;
  }
  const onUploaded = () => ask("add", { actor: newFor.value || CHARACTER });
  const drop = dropZone(element, remote.link, { filter, onUploaded, onError });
  const status = taskStatus(remote, "reading", () => ask("cancel"), signal);
  const list = make("div", "wb-stack wb-tight");
  const settings = make("fieldset", "wb-stack wb-tight wb-avatar-fields");
  const bones = make("fieldset", "wb-mapping wb-stack wb-avatar-fields wb-avatar-bones");
  const [scene, notes] = [
    make("div", "wb-replay"),
    make("div", "wb-stack wb-tight wb-avatar-notes"),
  ];
  const middle = make("div", "wb-avatar-preview", scene, notes);
  const empty = make("div", "wb-sheet", emptyPlaceholder("Drop an avatar here", ADVICE));
  const fingers = make("details", "wb-avatar-fingers");
  const picker = make("div", "wb-picker wb-stack", drop, field("New avatar for", newFor));
  picker.append(status, list, settings);
  element.append(picker, empty, middle, bones);

  function build() {
    const sheet = remote.get("sheet");
    const { chosen, actors } = sheet;
    setOptions(newFor, actors, actors.includes(newFor.value) ? newFor.value : CHARACTER, titleOf);
    empty.hidden = !!chosen;
    middle.hidden = settings.hidden = !chosen;
    bones.hidden = !chosen?.nodes.length;
    settings.disabled = bones.disabled = session.overview.readOnly;
    rebuild(list, () => fill(list, ...sheet.avatars.map((one) => avatarButton(tab, ...one))));
    if (!chosen) return;
    /** @type {Change} */
    const change = (changes) => ask("change", { name: chosen.name, ...changes }).then(build);
    const correct = /** @type {import("./avatar-bones.js").Correct} */ (
      (given) => change({ bones: given })
    );
    rebuild(settings, () => fill(settings, ...settingFields(tab, sheet, chosen, change)));
    rebuild(bones, () => fill(bones, ...boneList(chosen, correct, fingers)));
    const problem = chosen.problem.replace(/on the Import page's Avatar tab, .*/, "under Bones.");
    fill(notes, ...remarks("problem", [problem]), ...remarks("warning", chosen.notes));
  }
  await remote.link.ask("open");
  remote.watch("sheet", build, signal);
  const version = () => [session.changes.assets, session.changes.recordings];
  session.onChange("changes", version, () => session.attempt(remote.link, "show", {}), signal);
  const state = await linked(model, "_avatar");
  await avatarPreview(scene, state, remote, await linkedRemote(state, "preview"), signal);
}

/**
 * Return the button that shows an avatar, which also says whom it is for.
 * @param {Tab<"AvatarImportState">} tab
 * @param {string} name
 * @param {string[]} actors
 */
function avatarButton({ ask, remote }, name, actors) {
  const whom = actors.map(titleOf).join(" · ") || "Not used";
  const content = [make("b", "", name), make("small", "", whom)];
  const element = button(content, `Show ${name}`, () => ask("show", { name }), "wb-avatar-choice");
  setPressed(element, name === remote.get("sheet").chosen?.name);
  return element;
}

/**
 * Return the controls for whom an avatar is for, for its height, and for removing it.
 * @param {Tab<"AvatarImportState">} tab
 * @param {AvatarSheet} sheet
 * @param {AvatarDetails} avatar
 * @param {Change} change
 */
function settingFields({ element, remote }, sheet, { name, height }, change) {
  const own = sheet.avatars.find(([other]) => other === name)?.[1] ?? [];
  /** @type {(actor: string, on: boolean) => unknown} */
  const give = (actor, on) =>
    change({ actors: on ? [...own, actor] : own.filter((one) => one !== actor) });
  const ticked = [...new Set([...ROLES.keys(), ...own])];
  const others = sheet.actors.filter((actor) => !ticked.includes(actor)).map((actor) => [actor]);
  const setHeight = (/** @type {number | null} */ metres) => change({ height: metres ?? "auto" });
  const heightHint =
    "The avatar's height in metres. If you leave this empty, the avatar is scaled so that its eyes are level with the tracked head.";
  const warning = make(
    "p",
    "",
    "This deletes the project's copy of the avatar, and your corrections to its bones.",
  );
  const remove = () =>
    void openForm(
      element,
      `Remove ${name}?`,
      "Remove",
      () => remote.link.ask("remove", { name }),
      warning,
    );
  return [
    make("h3", "", "Use it for"),
    ...ticked.map((actor) => tickBox(titleOf(actor), own.includes(actor), (on) => give(actor, on))),
    others.length > 0 &&
      openOnArrowKeys(
        choice("One person", [["", "One person…"], ...others], "", (actor) => give(actor, true)),
      ),
    field("Height (m)", numberBox("Height", height, setHeight, "fit to each"), heightHint),
    button("Remove avatar", "Delete it from the project", remove),
  ];
}
