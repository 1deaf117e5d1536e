// Builds the figure's neck and torso, with their clothes. Heights are those of a figure
// that stands upright, in metres.

import { add, clamp, unit } from "../vectors.js";
import { CHEST, HIPS, NAPE, NECK, SHOULDER, SIDE_JOINTS, WAIST } from "./joints.js";
import {
  alongChain,
  boundTo,
  curveThrough,
  roundedSquare,
  shaded,
  SKIN,
  spaced,
  TOP,
  WHITE,
} from "./mesh-builder.js";

/** @import { Binding, MeshBuilder, Paint, Vertex } from "./mesh-builder.js" */
/** @import { Outfit } from "./outfits.js" */

const CHEST_HEIGHT = 1.27;
/** Each row has a height, and the body's half width, depth in front and depth behind there. */
const PROFILE = [
  [0.95, 0.158, 0.093, 0.106],
  [1.02, 0.145, 0.092, 0.092],
  [1.09, 0.132, 0.092, 0.082],
  [1.17, 0.137, 0.1, 0.086],
  [1.26, 0.149, 0.112, 0.095],
  [1.32, 0.157, 0.103, 0.097],
  [1.372, 0.156, 0.078, 0.086],
  [1.406, 0.131, 0.056, 0.072],
  [1.432, 0.087, 0.043, 0.064],
  [1.452, 0.047, 0.035, 0.057],
];
const profile = curveThrough(PROFILE);
const NECKLINE = 1.452;
const SPINE = [
  [HIPS, 0.95],
  [WAIST, 1.09],
  [CHEST, CHEST_HEIGHT],
];
const alongSpine = alongChain(SPINE, [0, 1, 0]);
/** @type {Paint} */
const LEATHER = [WHITE, 0.27, 0.18, 0.13];

/**
 * Add the neck and the top, with its collar and its hem or belt.
 * @param {MeshBuilder} mesh
 * @param {Outfit} outfit
 */
export function buildTorso(mesh, { tucked, collar }) {
  /** @type {(rings: [height: number, lift: number, paint: Paint][]) => void} */
  const band = (rings) =>
    mesh.surface(rings.map((ring) => mesh.angles(24).map((angle) => onTorso(angle, ...ring))));
  const hem = tucked ? 1.025 : 0.995;
  band(
    mesh
      .stations(PROFILE, hem)
      .map((height, n) => [height, n || !tucked ? 0.005 : 0, shaded(TOP, n ? 1 : 0.9)]),
  );
  const [paint, low] = tucked ? [LEATHER, hem - 0.032] : [shaded(TOP, 0.84), hem - 0.035];
  band([
    [low + 0.004, -0.03, paint],
    [low, 0.003, paint],
    [low + 0.002, 0.006, paint],
    [hem, 0.006, paint],
    [hem + 0.002, 0, paint],
  ]);
  if (tucked) buildFastenings(mesh, low, hem);
  buildNeck(mesh);
  if (collar) buildCollar(mesh, collar);
  else {
    const rib = shaded(TOP, 0.8);
    band([
      [1.44, 0.004, rib],
      [1.442, 0.008, rib],
      [NECKLINE, 0.006, rib],
      [NECKLINE, -0.004, rib],
    ]);
  }
}

/**
 * Return a vertex on the torso, or `lift` metres above it.
 * @param {number} angle Radians from the front, towards the figure's right.
 * @param {number} height
 * @param {number} lift
 * @param {Paint} paint
 * @returns {Vertex}
 */
function onTorso(angle, height, lift, paint) {
  const [width, front, back] = profile(height);
  const nearNeck = clamp((height - 1.372) / (NECKLINE - 1.372), 0, 1);
  const [x, z] = roundedSquare(angle, 2.3 - 0.3 * nearNeck);
  const depth = z * ((z < 0 ? front : back) + lift);
  // The neckline is lower in front than behind.
  const at = [x * (width + lift), height + nearNeck * (0.017 * z - 0.008 + lift), depth];
  return { at, paint, binding: bindingOf(at) };
}

/**
 * Bind a point to the spine. Towards a shoulder, it follows that shoulder more and more.
 * @param {number[]} at
 * @returns {Binding}
 */
function bindingOf(at) {
  if (at[1] <= CHEST_HEIGHT) return alongSpine(at);
  const { side, shoulderBlade } = SIDE_JOINTS[at[0] < 0 ? 0 : 1];
  const share =
    clamp((Math.abs(at[0]) - 0.04) / 0.125, 0, 1) * clamp((at[1] - CHEST_HEIGHT) / 0.11, 0, 1);
  const centre = add([0, CHEST_HEIGHT, 0], [side * SHOULDER[0], SHOULDER[1], SHOULDER[2]], share);
  return boundTo(CHEST, shoulderBlade, share, centre);
}

/** @param {MeshBuilder} mesh */
function buildNeck(mesh) {
  // The head's centre is 0.31 m above the chest's, and 0.02 m in front of it.
  const top = add([0, CHEST_HEIGHT + 0.31, -0.02], NAPE);
  const rings = [
    [1.463, 0.042, 0.2, 0.95],
    [1.487, 0.041, 0.55, 0.87],
    [1.52, 0.043, 1, 0.78],
    [1.55, 0, 1, 0.78],
  ];
  // The first ring is on the neckline, so that a bent neck leaves no gap there.
  const base = mesh.angles(14).map((angle) => onTorso(angle, NECKLINE, 0, shaded(SKIN)));
  mesh.surface([
    base,
    ...rings.map(([height, radius, share, shade]) =>
      mesh.angles(14).map((angle) => ({
        at: [radius * Math.sin(angle), height, 0.01 - radius * Math.cos(angle)],
        paint: shaded(SKIN, shade),
        binding: boundTo(CHEST, NECK, share, add([0, CHEST_HEIGHT * (1 - share), 0], top, share)),
      })),
    ),
  ]);
}

/**
 * Add a shirt's collar, which stands round the neck and folds down to two points.
 * @param {MeshBuilder} mesh
 * @param {Paint} paint
 */
function buildCollar(mesh, paint) {
  const shares = mesh.fine ? [0, 0.04, 0.1, ...spaced(0.18, 1, 7)] : [0, 0.18, 0.55, 1];
  const columns = [
    ...shares,
    ...shares
      .slice(0, -1)
      .map((share) => 2 - share)
      .reverse(),
  ].map((share) => {
    const [side, round] = share > 1 ? [-1, 2 - share] : [1, share];
    const point = Math.max(1 - round / 0.3, 0) ** 1.5;
    const [angle, spread] = [0.1, 0.42].map((gap) => side * (gap + (Math.PI - gap) * round));
    /** @type {(lift: number, rise: number) => Vertex} */
    const stand = (lift, rise) => {
      const vertex = onTorso(angle, NECKLINE, lift, paint);
      return { ...vertex, at: add(vertex.at, [0, rise * Math.min(0.1 + round / 0.18, 1), 0]) };
    };
    const edge = [0.011, 0.002].map((lift) => onTorso(spread, 1.438 - 0.04 * point, lift, paint));
    return [stand(-0.004, -0.01), stand(0.002, 0.016), stand(0.009, 0.009), ...edge];
  });
  mesh.surface(
    columns[0].map((_, row) => columns.map((column) => column[row])),
    false,
  );
}

/**
 * Add a shirt's placket and buttons, and the buckle of a belt that lies between two heights.
 * @param {MeshBuilder} mesh
 * @param {number} low
 * @param {number} high
 */
function buildFastenings(mesh, low, high) {
  /** @type {(heights: number[], half: number, lift: number, paint: Paint) => void} */
  const strip = (heights, half, lift, paint) => {
    const rows = heights.map((height) => {
      const { at, binding } = onTorso(0, height, lift, paint);
      const rise = add(onTorso(0, height + 0.01, lift, paint).at, at, -1);
      const normal = unit([0, rise[2], -rise[1]]);
      return [-half, half].map((x) => ({ at: at.with(0, x), paint, binding, normal }));
    });
    mesh.surface(rows, false);
  };
  strip(mesh.stations(PROFILE, high, 1.44), 0.012, 0.0075, shaded(TOP, 0.86));
  strip([low + 0.002, high], 0.02, 0.009, [WHITE, 0.8, 0.76, 0.66]);
  for (const height of mesh.fine ? spaced(1.08, 1.36, 4) : []) {
    const button = onTorso(0, height, 0.008, shaded(WHITE, 0.92));
    mesh.ellipsoid(
      [0.005, 0.005, 0.002],
      (offset) => ({ ...button, at: add(button.at, offset) }),
      6,
    );
  }
}
