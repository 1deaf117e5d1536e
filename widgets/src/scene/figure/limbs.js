// Builds the figure's arms, hands, legs and shoes. An arm is built along -Z from its shoulder, with
// the back of the hand upwards, and a leg along -Y from its hip. Lengths are in metres.

import {
  ARM_STATIONS,
  FINGER_STATIONS,
  LEG_STATIONS,
  SIDE_JOINTS,
  THUMB_STATIONS,
} from "./joints.js";
import {
  alongChain,
  boundTo,
  curveThrough,
  LEGS,
  roundedSquare,
  shaded,
  SKIN,
  TOP,
} from "./mesh-builder.js";

/** @import { Binding, MeshBuilder, Paint } from "./mesh-builder.js" */
/** @import { Outfit } from "./outfits.js" */
/** @typedef {typeof SIDE_JOINTS[0]} SideJoints */

/** Each row has a distance from the shoulder, and the bare arm's half width and half thickness. */
const ARM = [
  [-0.075, 0.05, 0.045],
  [-0.035, 0.053, 0.049],
  [0, 0.044, 0.05],
  [0.04, 0.052, 0.05],
  [0.075, 0.046, 0.046],
  [0.16, 0.041, 0.041],
  [0.254, 0.035, 0.035],
  [0.272, 0.035, 0.035],
  [0.29, 0.035, 0.035],
  [0.308, 0.035, 0.035],
  [0.326, 0.035, 0.035],
  [0.41, 0.034, 0.032],
  [0.54, 0.024, 0.019],
  [0.58, 0.033, 0.018],
  [0.615, 0.04, 0.016],
  [0.64, 0.039, 0.012],
  [0.65, 0.028, 0],
];
/**
 * Each row has a distance from the hip, a trouser leg's half width and half depth, and how far its
 * centre is inwards. The two legs widen and overlap at the top, to make the pelvis.
 */
const LEG = [
  [-0.125, 0.11, 0.074, 0.06],
  [-0.08, 0.122, 0.095, 0.049],
  [-0.04, 0.118, 0.102, 0.037],
  [0, 0.106, 0.1, 0.021],
  [0.05, 0.09, 0.089, 0.008],
  [0.1, 0.08, 0.083, 0],
  [0.23, 0.07, 0.073, 0],
  [0.365, 0.058, 0.06, 0],
  [0.392, 0.056, 0.058, 0],
  [0.42, 0.055, 0.057, 0],
  [0.448, 0.054, 0.056, 0],
  [0.475, 0.054, 0.056, 0],
  [0.58, 0.053, 0.056, 0],
  [0.785, 0.041, 0.044, 0],
];
/** Each row has a distance in front of the ankle, a shoe's half width, and its height there. */
const SHOE = [
  [-0.062, 0.008, 0.05],
  [-0.052, 0.027, 0.082],
  [-0.02, 0.038, 0.094],
  [0.035, 0.041, 0.092],
  [0.09, 0.046, 0.064],
  [0.14, 0.043, 0.05],
  [0.172, 0.029, 0.041],
  [0.184, 0.006, 0.028],
];
/** Each finger has a place across the right hand, a reach from the wrist, and a radius. */
const FINGERS = [
  [-0.029, 0.162, 0.0098],
  [-0.0095, 0.169, 0.01],
  [0.01, 0.163, 0.0096],
  [0.0285, 0.148, 0.0088],
];
const THUMB = [
  [-0.008, 0.008],
  [0.012, 0.018],
  [0.048, 0.0125],
  [0.072, 0.011],
  [0.081, 0.007],
  [0.084, 0],
];
const [ANKLE_HEIGHT, SOLE] = [0.07, 0.018];
const [arm, leg] = [ARM, LEG].map(curveThrough);

/**
 * Add both arms and both legs.
 * @param {MeshBuilder} mesh
 * @param {Outfit} outfit
 */
export function buildLimbs(mesh, outfit) {
  for (const joints of SIDE_JOINTS) {
    buildArm(mesh, joints, outfit);
    buildFingers(mesh, joints);
    buildLeg(mesh, joints);
    buildShoe(mesh, joints, outfit);
  }
}

/**
 * Return a function that binds a vertex to joints at `stations` along an axis.
 * @type {(joints: number[], stations: number[], axis?: number[]) => (at: number[]) => Binding}
 */
const chainOf = (joints, stations, axis = [0, 0, -1]) =>
  alongChain(
    joints.map((joint, n) => [joint, stations[n]]),
    axis,
  );

/**
 * Add a tube.
 * @param {MeshBuilder} mesh
 * @param {number} sides
 * @param {number[][]} rings Each has a distance along the tube, and two radii or one for both.
 * @param {Paint} paint
 * @param {(at: number[]) => Binding} bind
 * @param {(x: number, y: number, along: number) => number[]} [placed] Turns a ring's point into the mesh's axes.
 */
function tube(mesh, sides, rings, paint, bind, placed = (x, y, along) => [x, y, -along]) {
  mesh.surface(
    rings.map(([along, a, b = a]) =>
      mesh.angles(sides).map((angle) => {
        const at = placed(a * Math.cos(angle), b * Math.sin(angle), along);
        return { at, paint, binding: bind(at) };
      }),
    ),
  );
}

/**
 * Return the rings of a cuff between two distances along a limb, which stands `lift` above it.
 * @type {(limb: (along: number) => number[], from: number, to: number, lift: number) => number[][]}
 */
const cuffRings = (limb, from, to, lift) =>
  [
    [from - 0.002, 0],
    [from, lift],
    [to - 0.002, lift],
    [to, lift - 0.002],
    [to, -0.014],
  ].map(([along, out]) => [along, ...limb(along).map((radius) => radius + out)]);

/**
 * Add a sleeve with its cuff, and the bare arm from there to the knuckles.
 * @param {MeshBuilder} mesh
 * @param {SideJoints} joints
 * @param {Outfit} outfit
 */
function buildArm(mesh, joints, { sleeve, cuff }) {
  const bind = chainOf(joints.arm, ARM_STATIONS);
  /** @type {(from: number, to: number, lift: number) => number[][]} */
  const rings = (from, to, lift) =>
    mesh.stations(ARM, from, to).map((along) => [along, ...arm(along).map((r) => r + lift)]);
  tube(mesh, 12, rings(ARM[0][0], sleeve - 0.03, 0.005), shaded(TOP), bind);
  tube(mesh, 12, cuffRings(arm, sleeve - 0.035, sleeve, 0.0075), cuff, bind);
  tube(mesh, 12, rings(sleeve - 0.01, ARM[ARM.length - 1][0], 0), shaded(SKIN), bind);
}

/**
 * Add four fingers and a thumb. They are built from the wrist, and the thumb from its own root.
 * @param {MeshBuilder} mesh
 * @param {SideJoints} joints
 */
function buildFingers(mesh, { side, index, fingers, thumb }) {
  FINGERS.forEach(([across, reach, radius], n) => {
    const [first, second, third] = FINGER_STATIONS;
    const rings = [
      [first - 0.012, 0.6 * radius],
      [first, 1.2 * radius],
      [(first + second) / 2, 1.04 * radius],
      [second, radius],
      [(second + third) / 2, 0.95 * radius],
      [third, 0.92 * radius],
      [reach - 0.007, 0.85 * radius],
      [reach - 0.002, 0.55 * radius],
      [reach, 0],
    ].filter((_, ring) => mesh.fine || ring % 2 || ring === 8);
    const bind = chainOf(n ? fingers : index, FINGER_STATIONS);
    tube(mesh, 7, rings, shaded(SKIN), bind, (x, y, along) => [side * across + x, y, -along]);
  });
  tube(mesh, 8, THUMB, shaded(SKIN), chainOf(thumb, THUMB_STATIONS));
}

/**
 * Add a trouser leg with its turn-up, and a sock.
 * @param {MeshBuilder} mesh
 * @param {SideJoints} joints
 */
function buildLeg(mesh, joints) {
  const bind = chainOf(joints.leg, LEG_STATIONS, [0, -1, 0]);
  /** @type {(sides: number, rings: number[][], paint: Paint) => void} */
  const part = (sides, rings, paint) =>
    tube(mesh, sides, rings, paint, bind, (x, z, along) => [
      x - joints.side * leg(along)[2],
      -along,
      z + 0.12 * leg(along)[2],
    ]);
  const rings = mesh.stations(LEG).map((along) => [along, ...leg(along)]);
  part(14, rings, shaded(LEGS));
  part(14, cuffRings(leg, 0.77, 0.8, 0.003), shaded(LEGS, 1.2));
  const sock = [0.79, 0.86].map((along) => [along, 0.031, 0.034]);
  part(10, sock, shaded(LEGS, 0.6));
}

/**
 * Add a shoe and its sole, round an ankle at the origin.
 * @param {MeshBuilder} mesh
 * @param {SideJoints} joints
 * @param {Outfit} outfit
 */
function buildShoe(mesh, { foot }, outfit) {
  /** @type {(paint: Paint, power: number, out: number, top?: number) => void} */
  const part = (paint, power, out, top) => {
    const rings = SHOE.map(([ahead, width, height], n) => {
      const [low, high] = top ? [0, top] : [0.004, height];
      const isEnd = n % (SHOE.length - 1) === 0;
      return mesh.angles(12).map((angle) => {
        const [x, y] = roundedSquare(angle, power);
        const up = isEnd ? 0.6 * SOLE : low + ((high - low) * (1 - y)) / 2;
        const at = [isEnd ? 0 : x * (width + out), up - ANKLE_HEIGHT, -ahead * (1 + 6 * out)];
        return { at, paint, binding: boundTo(foot) };
      });
    });
    mesh.surface(rings);
  };
  part(outfit.shoe, 2.7, 0);
  part(outfit.sole, 8, 0.003, SOLE);
}
