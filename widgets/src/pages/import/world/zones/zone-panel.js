// The Zones tab's panel of tools, with the form for a new zone and the list of saved ones.

import { askFirst } from "../../../../controls/dialog.js";
import { button, fill, icon, make, setPressed } from "../../../../controls/dom.js";
import { choice, field, numberBox, rebuild, textBox } from "../../../../controls/fields.js";
import { add } from "../../../../scene/vectors.js";
import { rectangleBetween } from "./outlines.js";

/** @import { ShownZone } from "../../../../kernel/messages.js" */
/** @import { FoundObject, ZoneEditing } from "./zone-editing.js" */

const DRAWING =
  "Drag a rectangle on the floor, or click each corner and then the first one again. Backspace removes the last corner, and Escape cancels.";
const PICKING =
  "Click an object in the view. To see objects on the walls, use the Orbit camera. Escape cancels.";
const FIXED =
  "Put the level in the right place first. If you move it later, an object's zone does not move with it.";
const USES =
  "A zone is a place or an object that matters in your game. The workbench measures whether a person is in each zone, how far from it they are, and whether they look at it. To see these measurements, press “Show a feature…” on the Label page. To let a model use them, tick the zone under “Zones, signals and partner”, below Train.";
const CAMERA = "Scroll to zoom the view, and drag with the right button to move it.";
const MOST_LISTED = 2000;

/**
 * Create the panel.
 * @param {ZoneEditing} editing
 * @param {HTMLElement} root The element that has the keyboard's focus while drawing.
 */
export function zonePanel(editing, root) {
  const { tab } = editing;
  const { session, signal } = tab;
  /** @type {string[]} */
  let objectNames = [];
  const [work, list] = [make("div", "wb-stack"), make("div", "wb-stack wb-tight")];
  const draw = button("Draw a zone", "Draw a zone on the floor", () => toggle("draw"), "wb-grow");
  const pick = button(
    "Pick an object",
    "Make a zone of an object",
    () => toggle("pick"),
    "wb-grow",
  );

  /** @param {"draw" | "pick"} tool */
  async function toggle(tool) {
    objectNames = [];
    editing.start(editing.tool === tool ? "" : tool);
    root.focus({ preventScroll: true });
    if (editing.tool !== "pick") return;
    objectNames = (await tab.ask("object names")) ?? [];
    editing.emit("change");
  }

  function nameList() {
    const options = [["", "Choose…"], ...objectNames.slice(0, MOST_LISTED).map((name) => [name])];
    const names = choice("Object by name", options, "", async (name) => {
      const found = name ? await tab.ask("named object", { name }) : undefined;
      editing.offer(found && [found]);
    });
    return objectNames.length > 0 && field("Or by name", names);
  }

  function heightFields() {
    const heights = editing.shape?.heights;
    if (!heights || !editing.canEdit) return [];
    return ["Bottom", "Top"].map((name, end) => {
      const changed = (/** @type {number | null} */ metres) =>
        editing.setHeights(heights.with(end, metres ?? heights[end]));
      return field(`${name} (m)`, numberBox(name, heights[end], changed));
    });
  }

  function newZoneForm() {
    const { candidates, draft } = editing;
    const name = textBox("Name of the new zone", editing.typedName || editing.suggestedName);
    const options = candidates.map((found, index) => [String(index), candidateText(found)]);
    const current = candidates.findIndex(([, , corners]) => corners === draft?.corners);
    const which = choice("What to pick", options, String(Math.max(current, 0)), (index) =>
      editing.offer(candidates, Number(index)),
    );
    const save = button(
      "Save",
      "Save the zone",
      () => editing.add(name.value),
      "wb-primary wb-grow",
    );
    name.addEventListener("keydown", ({ key }) => key === "Enter" && save.click());
    name.oninput = () => (editing.typedName = name.value);
    const cancel = button("Cancel", "Cancel (Escape)", () => editing.start());
    const fields = [candidates.length > 1 && field("Pick", which), field("Name", name)];
    return [...fields, ...heightFields(), make("div", "wb-row", save, cancel)];
  }

  function workInHand() {
    const { tool, isComplete, draft } = editing;
    const hint = (/** @type {string} */ text) => make("p", "wb-soft", text);
    if (isComplete) return [...newZoneForm(), tool === "pick" && make("small", "", FIXED)];
    if (tool === "pick") return [hint(PICKING), nameList()];
    if (tool !== "draw") return [];
    const finish = button("Finish", "End the outline (Enter)", () => editing.finishOutline());
    finish.disabled = !draft || draft.corners.length < 3;
    const squareHint = "Make a square around the person. You can then move its corners";
    return [hint(DRAWING), finish, !draft && button("Start with a square", squareHint, drawSquare)];
  }

  /** Make the new zone a square around the person, which needs no pointer. */
  function drawSquare() {
    const { motion, person, origin, clock } = session.playback;
    const head = motion?.pose(motion.trackOf(person, "head"), clock.time);
    const [x, , z] = add(head?.position ?? [0, 0, 0], origin);
    editing.drawCorners(rectangleBetween([x - 0.5, z - 0.5], [x + 0.5, z + 0.5]));
    editing.finishOutline();
  }

  /** @param {string} name */
  function confirmRemoval(name) {
    const text =
      "This cannot be undone. Models that were trained with this zone keep their own copy of it.";
    const remove = () => tab.ask("remove", { name });
    askFirst(root, `Delete ${name}?`, text, ["Delete it", "Keep it"], remove);
  }

  /** @param {ShownZone} zone */
  function row({ name, heights }) {
    const isSelected = name === editing.selected;
    const kind = make("small", "", heights ? "object" : "floor");
    if (!isSelected || !editing.canEdit) {
      const content = [make("span", "wb-grow", name), kind];
      const select = button(
        content,
        `Select ${name}`,
        () => editing.start("", name),
        "wb-zone-row",
      );
      setPressed(select, isSelected);
      return select;
    }
    const box = textBox(`Name of ${name}`, name, (newName) => {
      box.value = name;
      editing.rename(name, newName);
    });
    const remove = button(icon("close"), `Delete ${name}`, () => confirmRemoval(name), "wb-quiet");
    const hint = make(
      "small",
      "",
      "To change the outline, drag its corners in the view. Or press Tab to reach a corner, and move it with the arrow keys.",
    );
    const top = make("div", "wb-row", box, remove);
    return make("div", "wb-zone-selected wb-stack wb-tight", top, ...heightFields(), hint);
  }

  function show() {
    const { tool, zones, canEdit } = editing;
    const hasObjects = !!(session.playback.motion?.room || level?.get("shown").file);
    setPressed(draw, tool === "draw");
    setPressed(pick, tool === "pick");
    draw.disabled = !canEdit || !session.playback.motion;
    pick.disabled = draw.disabled || !hasObjects;
    const why = canEdit
      ? "To pick objects, add a level on the Level tab."
      : "This project is read-only.";
    const hadForm = !!work.querySelector("input");
    rebuild(work, () =>
      fill(work, ...workInHand(), pick.disabled && !tool && make("small", "", why)),
    );
    work.hidden = !work.children.length;
    const none = !zones.length && make("p", "wb-soft", "There are no zones yet.");
    rebuild(list, () => fill(list, ...zones.map(row), none));
    if (!hadForm) focusName();
  }

  function focusName() {
    const name = work.querySelector("input");
    name?.focus();
    name?.select();
  }
  // A click gives the focus to the frame, whose keys would take the letters of a name.
  root.addEventListener("click", () => document.activeElement === root && focusName());

  /** @type {import("../../../../kernel/remote.js").Remote<"LevelState"> | undefined} */
  let level;
  session.playback.world.level.then((found) => (level = found).watch("shown", show, signal));
  editing.watch("change", show, signal);
  session.playback.on("motion", show, signal);
  const tools = make("div", "wb-row", draw, pick);
  const uses = [
    make("h3", "", "Using zones"),
    make("p", "wb-soft", USES),
    make("small", "", CAMERA),
  ];
  return make(
    "div",
    "wb-picker wb-stack",
    tools,
    work,
    make("h3", "", "Zones and objects"),
    list,
    ...uses,
  );
}

/**
 * Describe something that could be picked, with its size.
 * @param {FoundObject} found
 */
function candidateText([title, , corners, [bottom, top]]) {
  const widths = corners.flatMap(([x, z]) => corners.map((to) => Math.hypot(to[0] - x, to[1] - z)));
  return `${title} (${Math.max(...widths, top - bottom).toFixed(1)} m)`;
}
