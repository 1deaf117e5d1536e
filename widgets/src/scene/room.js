// Draws the room, or a plain floor, in the 3D view.

import { buildFurniture } from "./furniture.js";
import { place } from "./shapes.js";

/** @import { Motion } from "../playback/motion.js" */
/** @import { ShapeKind, Shapes } from "./shapes.js" */
/** @import { ThreeObject } from "./three-bridge.js" */

const HANGING = ["picture", "window"];

/** Draws a recording's room and props or, without them, a plain floor with a line every metre. */
export class Room {
  #hasLevel = false;

  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Pick<Motion, "room" | "props" | "pose">} motion
   * @param {number} radius The radius of the plain floor, in metres.
   */
  constructor(shapes, parent, motion, radius) {
    this.motion = motion;
    this.plain = plainFloor(shapes, parent, radius);
    this.context = shapes.group(parent);
    this.furnished = shapes.group(this.context);
    this.props = motion.props.map(({ shape, colour, size, track }) => ({
      track,
      mesh: shapes.solid(this.context, /** @type {ShapeKind} */ (shape), colour, size),
    }));
    this.hanging = motion.room ? buildRoom(shapes, this.furnished, motion.room, "#c2ab8d") : [];
  }

  /**
   * Say whether the user's own level is drawn, which then takes the place of the floor and the room.
   * @param {boolean} hasLevel
   */
  replaceWithLevel(hasLevel) {
    this.#hasLevel = hasLevel;
  }

  /**
   * Move the props to where they are at `time`. Without context, show only the plain floor.
   * @param {number} time
   * @param {boolean} withContext
   */
  show(time, withContext) {
    this.context.visible = withContext;
    this.furnished.visible = !this.#hasLevel;
    this.plain.visible = !(withContext && (this.motion.room || this.#hasLevel));
    for (const { mesh, track } of this.props) place(mesh, this.motion.pose(track, time));
  }

  /**
   * Hide the pictures and windows on walls that `eye` is behind, since those walls are not drawn.
   * @param {number[]} eye
   */
  seenFrom(eye) {
    for (const group of this.hanging) {
      const { position, rotation } = group;
      const behind =
        (eye[0] - position.x) * Math.sin(rotation.y) + (eye[2] - position.z) * Math.cos(rotation.y);
      group.visible = behind < 0;
    }
  }
}

/**
 * Build a room's floor, walls and furniture, and return the groups of what hangs on its walls.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {NonNullable<Motion["room"]>} room
 * @param {string} floorColour
 * @param {ThreeObject} [furnitureParent]
 * @returns {ThreeObject[]}
 */
export function buildRoom(shapes, parent, room, floorColour, furnitureParent = parent) {
  const [width, height, depth] = room.size;
  shapes.ground(parent, "box", floorColour, [width, 0.12, depth], [0, -0.06, 0]);
  shapes.walls(parent, "#e4e0d8", [width, height + 0.02, depth], [0, height / 2 - 0.01, 0]);
  return room.furniture.flatMap((piece) => {
    const group = buildFurniture(shapes, furnitureParent, piece);
    if (!HANGING.includes(piece.kind)) return [];
    for (const mesh of group.children) mesh.castShadow = false;
    return [group];
  });
}

/**
 * Build a round floor with grid lines, and return its group.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {number} radius
 */
function plainFloor(shapes, parent, radius) {
  const floor = shapes.group(parent);
  shapes.ground(floor, "disc", "#b9bcc0", [2 * radius, 0.1, 2 * radius], [0, -0.05, 0]);
  const every = Math.ceil(radius / 15);
  for (let at = -Math.floor(radius / every) * every; at < radius; at += every) {
    const chord = 2 * Math.sqrt(radius ** 2 - at ** 2);
    if (!chord) continue;
    shapes.mark(floor, "box", "#ffffff", [chord, 0.002, 0.015], [0, 0.004, at], 0.45);
    shapes.mark(floor, "box", "#ffffff", [0.015, 0.002, chord], [at, 0.004, 0], 0.45);
  }
  return floor;
}
