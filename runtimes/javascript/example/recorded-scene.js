// Draws a recording's actors as their tracked parts, and keeps the person and the character in view.

import {
  BoxGeometry,
  CapsuleGeometry,
  CylinderGeometry,
  Group,
  MathUtils,
  SphereGeometry,
  Vector3,
} from "three";
import { addShape, CHARACTER_PLACE } from "./room.js";

/** @import { Object3D } from "three" */
/** @import { RecordedActor, RecordedPlayer } from "./recorded-player.js" */

const [PERSON, CHARACTER, OTHERS, HEADSET, GRID] = [
  0x7fb0d0, 0xc2566b, 0x8d97a5, 0x1c1f26, 0x8a7b6e,
];
const UP = new Vector3(0, 1, 0);
/** Bones join the tracked joints of each chain, from one to the next. */
const CHAINS = [
  ["hips", "torso", "upper_spine", "neck", "head"],
  ["left_shoulder", "right_shoulder"],
  ...["left", "right"].flatMap((side) => [
    ["shoulder", "elbow", "wrist", "hand", "hand_tip"].map((joint) => `${side}_${joint}`),
    ["hips", ...["hip", "knee", "ankle", "foot"].map((joint) => `${side}_${joint}`)],
  ]),
];
const RADII = new Map([
  ["head", 0.12],
  ["left_hand", 0.055],
  ["right_hand", 0.055],
]);
const GRID_METRES = 20;
const JOINT_RADIUS = 0.032;
const FOLLOWING_RATE = 1.5;
/** The view holds a character within the first distance, and ignores one beyond the second. */
const [NEAR_METRES, FAR_METRES] = [6, 9];
const SIDEWAYS_RADIANS = 0.5;
const RADIANS_PER_PIXEL = 0.008;

/** The recording's actors, who are moved and turned together so that the person faces the camera. */
export class RecordedScene {
  root = new Group();
  /** The point on the room's floor that is under the person's head. */
  place = CHARACTER_PLACE.clone();
  /** How far the person is from the middle of the view, in metres. */
  radius = 0;
  #world = new Group();
  #grid = floorGrid();
  #person;
  #character;
  #updates;

  /**
   * @param {RecordedPlayer} player
   * @param {HTMLElement} canvas Dragging across it turns the scene.
   */
  constructor({ actors, person, facing }, canvas) {
    this.#person = person;
    this.#character = actors.find(({ name, parts }) => name === "character" && "head" in parts);
    this.root.position.copy(CHARACTER_PLACE);
    this.root.rotation.y = SIDEWAYS_RADIANS - facing;
    this.root.add(this.#world, this.#grid);
    this.#updates = actors.map((actor) => {
      const colour = actor.name === "character" ? CHARACTER : OTHERS;
      return addFigure(this.#world, actor, actor === person ? PERSON : colour);
    });
    canvas.addEventListener("pointermove", ({ buttons, movementX }) => {
      if (buttons && this.root.visible) this.root.rotation.y += RADIANS_PER_PIXEL * movementX;
    });
  }

  /** @param {number} seconds The time since the last frame. */
  update(seconds) {
    for (const update of this.#updates) update();
    const [x, y, z] = this.#person.poseOf("head");
    if (Number.isNaN(x)) return;
    const toMiddle = this.#towardsCharacter(x, z);
    const offset = this.#world.position;
    // A person on another storey is brought to this floor.
    const goal = new Vector3(-x, MathUtils.clamp(y, 0.2, 2.2) - y, -z).sub(toMiddle);
    const isFar = goal.distanceTo(offset) > 1.5;
    const share = isFar ? 1 : 1 - Math.exp(-FOLLOWING_RATE * seconds);
    offset.lerp(goal, share);
    this.radius += share * (toMiddle.length() - this.radius);
    this.#grid.position.set(offset.x % 1, 0.005, offset.z % 1);
    this.#world.localToWorld(this.place.set(x, y, z));
  }

  /**
   * @param {number} x
   * @param {number} z
   * @returns {Vector3} The step from this place to halfway to the character, if that is nearby.
   */
  #towardsCharacter(x, z) {
    const [toX, , toZ] = this.#character?.poseOf("head") ?? [NaN, NaN, NaN];
    if (Number.isNaN(toX)) return new Vector3();
    const step = new Vector3(toX - x, 0, toZ - z);
    const nearness = 1 - MathUtils.smoothstep(step.length(), NEAR_METRES, FAR_METRES);
    return step.multiplyScalar(nearness / 2);
  }
}

/** Build lines that are a metre apart. */
function floorGrid() {
  const grid = new Group();
  for (let at = -GRID_METRES / 2; at <= GRID_METRES / 2; at++) {
    addShape(grid, new BoxGeometry(GRID_METRES, 0.002, 0.015), GRID, [0, 0, at]);
    addShape(grid, new BoxGeometry(0.015, 0.002, GRID_METRES), GRID, [at, 0, 0]);
  }
  for (const line of grid.children) line.castShadow = false;
  return grid;
}

/**
 * @param {Object3D} parent
 * @param {RecordedActor} actor
 * @param {number} colour
 * @returns {() => void} A function that moves the figure to the actor's latest poses.
 */
function addFigure(parent, actor, colour) {
  const joints = new Map(
    Object.keys(actor.parts)
      .filter((part) => part !== "gaze")
      .map((part) => {
        const ball = new SphereGeometry(RADII.get(part) ?? JOINT_RADIUS, 20, 14);
        return [part, addShape(parent, ball, colour, [0, 0, 0])];
      }),
  );
  const head = joints.get("head");
  const visor = head && addShape(head, new BoxGeometry(0.19, 0.08, 0.1), HEADSET, [0, 0.01, -0.09]);
  const bones = CHAINS.flatMap((chain) => {
    const ends = chain.flatMap((part) => joints.get(part) ?? []);
    return ends.slice(1).map((end, n) => {
      const rod = addShape(parent, new CylinderGeometry(0.024, 0.024, 1, 10), colour, [0, 0, 0]);
      return { rod, start: ends[n], end };
    });
  });
  // With no hips, the parts are hard to read as a person, so a plain body hangs under the head.
  const body = joints.has("hips")
    ? null
    : addShape(parent, new CapsuleGeometry(0.14, 0.36, 8, 24), colour, [0, 0, 0]);
  return () => {
    for (const [part, joint] of joints) {
      const [x, y, z, ...rotation] = actor.poseOf(part);
      const isTurned = !Number.isNaN(rotation[0]);
      joint.visible = !Number.isNaN(x);
      if (joint.visible) joint.position.set(x, y, z);
      if (isTurned) joint.quaternion.set(...rotation);
      if (visor && joint === head) visor.visible = isTurned;
    }
    if (body) body.visible = !!head?.visible;
    if (body && head) body.position.copy(head.position).addScaledVector(UP, -0.47);
    for (const { rod, start, end } of bones) {
      const along = end.position.clone().sub(start.position);
      rod.visible = start.visible && end.visible && along.length() > 0;
      if (!rod.visible) continue;
      rod.position.lerpVectors(start.position, end.position, 0.5);
      rod.scale.y = along.length();
      rod.quaternion.setFromUnitVectors(UP, along.normalize());
    }
  };
}
