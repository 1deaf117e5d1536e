import { CHARACTER } from "../playback/motion.js";
import { add, anglesOf, distance, level, rotate, turn } from "./vectors.js";

/** @import { Motion } from "../playback/motion.js" */
/** @import { Bridge } from "./three-bridge.js" */
/** @typedef {{centre: number[], radius: number, reach: number, bearing: number}} Framing */

export const MODES = ["Orbit", "Top", "Follow"];
const MOMENTS_FOLLOWED = [0, 0.25, 0.5, 0.75, 1, 1.25];

/**
 * Where the action is. `radius` holds most of it round `centre`, `reach` holds all of it round the
 * origin, and `bearing` looks at it from beside the person, so that both faces can be seen.
 * @param {Motion} motion
 * @param {string} person
 * @param {{start: number, end: number}} [range] The action within this alone.
 * @returns {Framing}
 */
export function framingOf(motion, person, range) {
  /** @type {(values: number[], share: number) => number} */
  const quantile = (values, share) =>
    values.toSorted((a, b) => a - b)[Math.floor(share * (values.length - 1))] ?? 0;
  /** @param {string} actor */
  const places = (actor) =>
    motion.places(motion.trackOf(actor, "head"), 200, range).map(([x, , z]) => [x, 0, z]);
  /** @param {number[][]} points */
  const middle = (points) =>
    [0, 1, 2].map((axis) =>
      quantile(
        points.map((p) => p[axis]),
        0.5,
      ),
    );

  const [theirs, hers] = [places(person), places(CHARACTER)];
  const [them, her] = [middle(theirs), middle(hers.length ? hers : theirs)];
  const all = motion.actors.flatMap(({ name }) => places(name));
  const centre = [0, 1, 2].map((axis) => {
    const along = all.map((point) => point[axis]);
    return (quantile(along, 0.05) + quantile(along, 0.95)) / 2;
  });
  return {
    centre,
    radius: Math.max(
      quantile(
        all.map((point) => distance(point, centre)),
        0.92,
      ),
      1.4,
    ),
    reach: Math.max(
      quantile(
        all.map((point) => Math.hypot(...point)),
        0.99,
      ) + 1.5,
      4,
    ),
    bearing: Math.atan2(them[0] - her[0], them[2] - her[2]) + 0.95,
  };
}

/**
 * Puts the camera where a mode starts.
 * @param {Bridge} bridge
 * @param {string} mode
 * @param {Framing} framing
 */
export function aim({ camera, controls }, mode, { centre, radius, bearing }) {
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
 * Looks over a person's shoulder. It is steadied by their last second, not by earlier frames
 * drawn, so that scrubbing shows just what playing does.
 * @param {Bridge} bridge
 * @param {Motion} motion
 * @param {string} person
 * @param {number} time
 */
export function follow({ camera, controls }, motion, person, time) {
  const track = motion.trackOf(person, "head");
  const poses = MOMENTS_FOLLOWED.flatMap(
    (ago) => motion.pose(track, Math.max(time - ago, 0)) ?? [],
  );
  if (!poses.length) return;
  let [head, ahead] = [
    [0, 0, 0],
    [0, 0, 0],
  ];
  for (const { position, rotation } of poses) {
    head = add(head, position, 1 / poses.length);
    ahead = add(ahead, rotate(level(rotation ?? [0, 0, 0, 1]), [0, 0, -1]));
  }
  const facing = turn(anglesOf(ahead)[0]);
  camera.position.fromArray(add(head, rotate(facing, [0.7, 0.6, 2.1])));
  controls.target.fromArray(add(head, rotate(facing, [0.2, -0.35, -1])));
  camera.lookAt(controls.target);
}

/**
 * Makes the shadows cover the action.
 * @param {Bridge} bridge
 * @param {number} reach
 */
export function light({ sun }, reach) {
  sun.position.set(0.8 * reach, 3 * reach, 1.1 * reach);
  const extent = {
    left: -reach,
    right: reach,
    top: reach,
    bottom: -reach,
    near: reach,
    far: 6 * reach,
  };
  Object.assign(sun.shadow.camera, extent).updateProjectionMatrix();
}
