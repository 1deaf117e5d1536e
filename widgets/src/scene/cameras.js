// Positions the replay's camera and the light that casts its shadows.

import { CHARACTER } from "../playback/motion.js";
import { add, anglesOf, distance, fromAngles, rotate, yawOnly } from "./vectors.js";

/** @import { Motion } from "../playback/motion.js" */
/** @import { Bridge } from "./three-bridge.js" */
/**
 * Where the people of a recording are, in metres.
 * @typedef {object} Framing
 * @property {number[]} centre
 * @property {number} radius The radius around `centre` that holds most head positions.
 * @property {number} reach The radius around the origin that holds them all, with a margin.
 * @property {number} bearing The yaw in radians of a view from beside the person, which shows both
 *   their face and the character's.
 */

/** The names of the replay's cameras. */
export const CAMERA_MODES = ["Orbit", "Top", "Follow"];
/** The Follow camera averages the head's pose at these times, in seconds before the playhead. */
const SMOOTHING_TIMES = [0, 0.25, 0.5, 0.75, 1, 1.25];

/**
 * Return where the people of a recording are, so that a camera can show them.
 * @param {Motion} motion
 * @param {string} person
 * @param {{start: number, end: number}} [range] The part of the recording to consider. The
 *   default is all of it.
 * @returns {Framing}
 */
export function framingOf(motion, person, range) {
  /** @type {(points: number[][], measure: (point: number[]) => number, share: number) => number} */
  const quantile = (points, measure, share) =>
    points.map(measure).sort((a, b) => a - b)[Math.floor(share * (points.length - 1))] ?? 0;
  /** @param {string} actor */
  const places = (actor) =>
    motion.samplePositions(motion.trackOf(actor, "head"), 200, range).map(([x, , z]) => [x, 0, z]);
  /** @type {(points: number[][], share: number) => number[]} */
  const perAxis = (points, share) => [0, 1, 2].map((i) => quantile(points, (p) => p[i], share));

  const [own, character] = [places(person), places(CHARACTER)];
  const offset = add(perAxis(own, 0.5), perAxis(character.length ? character : own, 0.5), -1);
  const all = motion.actors.flatMap(({ name }) => places(name));
  const centre = add(perAxis(all, 0.05), perAxis(all, 0.95)).map((sum) => sum / 2);
  const spread = quantile(all, (point) => distance(point, centre), 0.92);
  const furthest = quantile(all, (point) => Math.hypot(...point), 0.99);
  const bearing = Math.atan2(offset[0], offset[2]) + 0.95;
  return { centre, radius: Math.max(spread, 1.4), reach: Math.max(furthest + 1.5, 4), bearing };
}

/**
 * Move the camera to a mode's starting position, and enable the mouse controls that suit the mode.
 * @param {Bridge} bridge
 * @param {string} mode
 * @param {Framing} framing
 */
export function resetCamera({ camera, controls }, mode, { centre, radius, bearing }) {
  controls.enableRotate = mode === "Orbit";
  controls.enablePan = controls.enableZoom = mode !== "Follow";
  if (mode === "Top") {
    controls.target.fromArray(centre);
    camera.position.fromArray(add(centre, [0, 4.5 + 3.2 * radius, 0.001]));
  } else {
    const away = 2.9 + 1.45 * radius;
    controls.target.fromArray(add(centre, [0, 0.85, 0]));
    camera.position.fromArray(
      add(centre, [away * Math.sin(bearing), 1 + 0.42 * away, away * Math.cos(bearing)]),
    );
  }
  controls.update();
}

/**
 * Put the camera behind a person's shoulder. It is smoothed over the recording's last second, not
 * over the frames last drawn, so that scrubbing shows exactly what playing does.
 * @param {Bridge} bridge
 * @param {Motion} motion
 * @param {string} person
 * @param {number} time
 */
export function followPerson({ camera, controls }, motion, person, time) {
  const track = motion.trackOf(person, "head");
  const poses = SMOOTHING_TIMES.flatMap((ago) => motion.pose(track, Math.max(time - ago, 0)) ?? []);
  if (!poses.length) return;
  let head = [0, 0, 0];
  let ahead = [0, 0, 0];
  for (const { position, rotation } of poses) {
    head = add(head, position, 1 / poses.length);
    ahead = add(ahead, rotate(yawOnly(rotation ?? [0, 0, 0, 1]), [0, 0, -1]));
  }
  const facing = fromAngles(anglesOf(ahead)[0]);
  camera.position.fromArray(add(head, rotate(facing, [0.7, 0.6, 2.1])));
  controls.target.fromArray(add(head, rotate(facing, [0.2, -0.35, -1])));
  camera.lookAt(controls.target);
}

/**
 * Make the sun cast shadows within `reach` metres of the origin.
 * @param {Bridge} bridge
 * @param {number} reach
 */
export function fitShadows({ sun }, reach) {
  sun.position.set(0.8 * reach, 3 * reach, 1.1 * reach);
  const sides = { left: -reach, right: reach, top: reach, bottom: -reach };
  Object.assign(sun.shadow.camera, sides, { near: reach, far: 6 * reach }).updateProjectionMatrix();
}
