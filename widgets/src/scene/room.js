import { buildFurniture } from "./furniture.js";
import { place } from "./shapes.js";

/** @import { Motion } from "../playback/motion.js" */
/** @import { Kind, Shapes } from "./shapes.js" */

const HANGING = ["picture", "window"];

/** A recording's room and props or, without them, a plain floor with a line every metre. */
export class Room {
  /**
   * @param {Shapes} shapes
   * @param {any} parent
   * @param {Pick<Motion, "room" | "props" | "pose">} motion
   * @param {number} radius Of the plain floor.
   */
  constructor(shapes, parent, motion, radius) {
    this.motion = motion;
    this.plain = plainFloor(shapes, parent, radius);
    this.furnished = shapes.group(parent);
    this.props = motion.props.map(({ shape, colour, size, track }) => ({
      track,
      mesh: shapes.solid(this.furnished, /** @type {Kind} */ (shape), colour, size),
    }));
    /** @type {any[]} */
    this.hanging = [];
    if (!motion.room) return;
    const [width, height, depth] = motion.room.size;
    shapes.ground(this.furnished, "box", "#c2ab8d", [width, 0.12, depth], [0, -0.06, 0]);
    shapes.walls(
      this.furnished,
      "#e4e0d8",
      [width, height + 0.02, depth],
      [0, height / 2 - 0.01, 0],
    );
    for (const piece of motion.room.furniture) {
      const group = buildFurniture(shapes, this.furnished, piece);
      if (!HANGING.includes(piece.kind)) continue;
      this.hanging.push(group);
      for (const mesh of group.children) mesh.castShadow = false;
    }
  }

  /**
   * @param {number} time
   * @param {boolean} withContext
   */
  show(time, withContext) {
    this.furnished.visible = withContext;
    this.plain.visible = !(withContext && this.motion.room);
    for (const { mesh, track } of this.props) place(mesh, this.motion.pose(track, time));
  }

  /**
   * What hangs on a wall disappears with that wall.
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
 * @param {Shapes} shapes
 * @param {any} parent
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
