// The Avatar tab's 3D view: the avatar in motion, or its bones while they are not yet matched.

import { buttonGroup, make } from "../../../controls/dom.js";
import { playButton } from "../../../playback/transport.js";
import { ActorView } from "../../../scene/actor-view.js";
import { Room } from "../../../scene/room.js";
import { add, distance } from "../../../scene/vectors.js";
import { AvatarFigure } from "../../../world/avatars/avatar-figure.js";
import { fittedHeight } from "../../../world/avatars/posing.js";
import { Avatars } from "../../../world/avatars.js";
import { MOVEMENT_NAMES, movementNamed } from "./avatar-movements.js";

/** @import { WidgetModel } from "../../../kernel/contract.js" */
/** @import { NodeChoice } from "../../../kernel/messages.js" */
/** @import { Remote } from "../../../kernel/remote.js" */

const [FLOOR_RADIUS, USUAL_HEIGHT, BONE_COLOUR] = [1.5, 1.75, "#b8506b"];
/** The bones of a larger skeleton are not labelled, as the labels would hide each other. */
const MOST_LABELS = 120;

/**
 * Draw the preview in `element`, and keep it in step with the tab's state.
 * @param {HTMLElement} element
 * @param {WidgetModel<"AvatarImportState">} model
 * @param {Remote<"AvatarImportState">} remote
 * @param {Remote<"AvatarState">} preview
 * @param {AbortSignal} signal
 */
export async function avatarPreview(element, model, remote, preview, signal) {
  const view = await ActorView.open(model, element, signal);
  if (!view) return;
  const avatars = new Avatars(preview, view.bridge, signal);
  let [movement, time, height] = [movementNamed(MOVEMENT_NAMES[0]), 1, USUAL_HEIGHT];
  /** @type {AvatarFigure | null} */
  let figure = null;
  const clock = {
    playing: !matchMedia("(prefers-reduced-motion: reduce)").matches,
    toggle: () => ((clock.playing = !clock.playing), showPlay(), view.animate()),
  };
  const [play, showPlay] = playButton(clock);
  const { buttons, mark } = buttonGroup(MOVEMENT_NAMES, (name) => {
    movement = movementNamed(name);
    mark(name);
    view.animate();
  });
  const tools = make("div", "wb-replay-tools", make("div", "wb-segments", ...buttons), play);
  element.append(tools);
  mark(MOVEMENT_NAMES[0]);
  showPlay();

  const content = {
    /** @param {number} seconds */
    advance(seconds) {
      if (clock.playing) time += seconds;
      return clock.playing && !!figure;
    },
    pose: () => figure?.pose(movement(time)),
    aim() {
      // A correction to the same avatar keeps the camera where the user put it.
      const now = `${remote.get("sheet").chosen?.name} ${height} ${view.size}`;
      if (aimedAt === (aimedAt = now)) return;
      const [middle, away] = [[0, 0.52 * height, 0], view.distanceFor(1.3 * height, 1.4 * height)];
      view.setCamera(add(middle, [-0.3, 0.12, 0.95], away), middle, 2 * FLOOR_RADIUS);
    },
    dispose: () => figure?.dispose(),
    fitted: true,
  };
  let aimedAt = "";
  const build = () =>
    view.setContent(() => {
      const [{ chosen }, [avatar]] = [remote.get("sheet"), avatars.loaded];
      const floor = { room: null, props: [], pose: () => null };
      new Room(view.shapes, view.root, floor, FLOOR_RADIUS).show(0, false);
      figure = avatar ? new AvatarFigure(avatar, view.shapes, view.root) : null;
      // It is turned to face the camera and the sun.
      figure?.root.rotateY(Math.PI);
      height = avatar ? (avatar.height ?? fittedHeight(avatar.rig)) : USUAL_HEIGHT;
      if (chosen?.problem) drawBones(view, chosen.nodes);
      tools.hidden = !figure;
      element.dataset.avatar = avatar?.name ?? "";
      return content;
    });
  avatars.on("change", build, signal);
  const unmatched = () => remote.get("sheet").chosen?.problem && remote.get("sheet").chosen?.nodes;
  remote.onChange("sheet", unmatched, build, signal);
  await avatars.load(view.bridge);
}

/**
 * Draw a file's nodes as labelled joints, at a person's height. glTF models usually face +Z.
 * @param {ActorView} view
 * @param {NodeChoice[]} nodes
 */
function drawBones(view, nodes) {
  const { shapes, batch } = view;
  const [low, high] = [Math.min, Math.max].map((pick) =>
    [0, 1, 2].map((axis) => pick(...nodes.map(({ place }) => place[axis]))),
  );
  const scale = (0.9 * USUAL_HEIGHT) / (Math.max(...add(high, low, -1)) || 1);
  /** @param {number[]} point */
  const placed = ([x, y, z]) => [
    (x - (low[0] + high[0]) / 2) * scale,
    (y - low[1]) * scale + 0.05,
    (z - (low[2] + high[2]) / 2) * scale,
  ];
  for (const { name, place, parent_place } of nodes) {
    const [point, parent] = [placed(place), placed(parent_place)];
    shapes.solid(batch.root, "ball", BONE_COLOUR, [0.03, 0.03, 0.03], point);
    if (distance(point, parent) > 0.01)
      shapes.stretch(
        shapes.solid(batch.root, "cylinder", BONE_COLOUR, [0.01, 1, 0.01]),
        parent,
        point,
      );
    if (nodes.length <= MOST_LABELS) view.addLabel(name, point);
  }
}
