// The figure's haircuts. Hair is a shell round the skull, from the crown down to a hairline.

import { add, clamp, DEGREE, inverse, rotate, turnBetween, unit } from "../vectors.js";
import { CROWN, FIXED, HANGING_HAIR, onSkull } from "./head.js";
import { boundTo, curveThrough, HAIR, shaded, spaced } from "./mesh-builder.js";

/** @import { Binding, MeshBuilder, Vertex } from "./mesh-builder.js" */
/** @import { Skin } from "../skinning.js" */
/**
 * @typedef {object} Haircut Lengths are in metres, from the head's centre.
 * @property {number[][]} hairline Degrees from the front, the height of the hair's edge there, and the hair's thickness. It goes once round.
 * @property {boolean} [hangs] Whether the hair falls straight from the widest part of the head.
 * @property {boolean} [curls]
 * @property {number[][]} [knots] The three radii and the centre of each ellipsoid of tied hair.
 */

/**
 * Return a whole hairline, from its right half and the left half's front.
 * @type {(right: number[][], leftFront?: number[][]) => number[][]}
 */
const allRound = (right, leftFront = []) => {
  const covered = leftFront.at(-1)?.[0] ?? -1;
  const left = [...leftFront, ...right.filter(([angle]) => angle > covered && angle < 180)];
  return [...right, ...left.reverse().map(([angle, ...rest]) => [360 - angle, ...rest])];
};

// prettier-ignore
const [ROUND_THE_EAR, TIED_BACK] = [
  [[64, 0.022, 0.011], [76, -0.016, 0.01], [84, 0.012, 0.01], [104, 0.012, 0.011], [120, -0.04, 0.011], [150, -0.064, 0.012], [180, -0.068, 0.012]],
  [[0, 0.076, 0.012], [14, 0.07, 0.018], [36, 0.054, 0.018], [56, 0.028, 0.015], [74, 0.002, 0.013], [100, 0.01, 0.012], [120, -0.036, 0.011], [150, -0.058, 0.011], [180, -0.062, 0.011]],
];

/** @type {Record<string, Haircut>} */
// prettier-ignore
export const HAIRCUTS = {
  short: {
    hairline: allRound(
      [[0, 0.062, 0.027], [22, 0.068, 0.026], [40, 0.074, 0.014], [54, 0.054, 0.013], ...ROUND_THE_EAR],
      [[0, 0.062, 0.027], [22, 0.056, 0.025], [42, 0.053, 0.02], [55, 0.044, 0.015]],
    ),
  },
  bun: { hairline: allRound(TIED_BACK), knots: [[0.048, 0.044, 0.046, 0, 0.098, 0.105]] },
  long: {
    hangs: true,
    hairline: allRound(
      [[0, 0.066, 0.018], [18, 0.078, 0.012], [36, 0.058, 0.018], [54, 0.012, 0.018], [64, -0.07, 0.018], [74, -0.135, 0.019], [105, -0.14, 0.02], [140, -0.19, 0.02], [180, -0.205, 0.02]],
      [[0, 0.066, 0.018], [22, 0.049, 0.02], [42, 0.032, 0.02], [55, 0.002, 0.019]],
    ),
  },
  curly: {
    curls: true,
    hairline: allRound([[0, 0.066, 0.036], [25, 0.063, 0.036], [48, 0.05, 0.036], [66, 0.016, 0.036], [84, 0.008, 0.038], [104, 0, 0.04], [122, -0.042, 0.04], [150, -0.06, 0.04], [180, -0.064, 0.04]]),
  },
  bob: {
    hangs: true,
    hairline: allRound([[0, 0.044, 0.016], [22, 0.044, 0.016], [44, 0.042, 0.017], [56, 0.02, 0.018], [61, -0.05, 0.019], [68, -0.094, 0.02], [105, -0.094, 0.021], [140, -0.088, 0.021], [180, -0.084, 0.021]]),
  },
  ponytail: {
    hairline: allRound(TIED_BACK),
    knots: [[0.028, 0.03, 0.036, 0, 0.055, 0.122], [0.034, 0.1, 0.032, 0, -0.024, 0.148]],
  },
  cropped: {
    hairline: allRound([[0, 0.07, 0.008], [25, 0.07, 0.008], [48, 0.064, 0.007], ...ROUND_THE_EAR.map(([angle, height]) => [angle, height, 0.007])]),
  },
};

/**
 * Add a head's hair.
 * @param {MeshBuilder} mesh
 * @param {Haircut} haircut
 */
export function buildHair(mesh, { hairline, hangs, curls, knots = [] }) {
  const edgeAt = curveThrough(hairline);
  // For a close view, the gaps between the hairline's points are halved twice.
  const degrees = mesh.stations(mesh.stations(hairline).map((key) => [key])).slice(0, -1);
  const downs = spaced(0, 1, mesh.fine ? (curls ? 20 : 13) : 6);
  const onTop = hairline.reduce((sum, row) => sum + row[2], 0) / hairline.length;
  const columns = degrees.map((degree, column) => {
    const [angle, [edge, thickness]] = [degree * DEGREE, edgeAt(degree)];
    /** @type {(height: number, out: number, shade: number) => Vertex} */
    const vertex = (height, out, shade) => {
      const level = hangs ? Math.max(height, 0.005 + 0.28 * height) : height;
      const under = onSkull(angle, level).with(1, height);
      const away = unit(under.with(1, Math.max(height - 0.01, 0)));
      return {
        at: add(under, away, out),
        paint: shaded(HAIR, shade),
        binding: hangs ? hanging(height) : FIXED,
      };
    };
    const outside = downs.map((down) => {
      const height = CROWN - (CROWN - edge) * (1 - Math.cos((down * Math.PI) / 2));
      const full = onTop + (thickness - onTop) * Math.min(1.6 * down, 1);
      // The hair thins towards its edge, and lies in locks or in curls.
      const out = full * (1 - (hangs ? 0.3 : 0.55) * clamp((down - 0.7) / 0.3, 0, 1) ** 2);
      const lock = mesh.fine
        ? Math.sin(1.9 * column + Math.sin(column)) * Math.min(2 * down, 1)
        : 0;
      const bump = curls && mesh.fine ? curlAt(vertex(height, out, 1).at) : 0.07 * lock;
      return vertex(height, out * (1 + bump), 1.12 - 0.2 * down + 0.8 * bump);
    });
    const tucked = vertex(edge - 0.001, -0.002, 0.75);
    // Hair that hangs free has an inner side, which goes back up to the skull.
    const inner = { ...vertex(0, 0, 0.5), at: onSkull(angle, Math.max(edge, -0.03)) };
    return [...outside, tucked, hangs && edge < 0 ? inner : tucked];
  });
  mesh.surface(columns[0].map((_, row) => columns.map((column) => column[row])));
  for (const knot of knots) {
    mesh.ellipsoid(
      knot.slice(0, 3),
      (offset) => ({
        at: add(knot.slice(3), offset),
        paint: shaded(HAIR, 1 + (0.1 * offset[1]) / knot[1]),
        binding: hanging(knot[4] + offset[1]),
      }),
      14,
    );
  }
}

/**
 * Swing long hair towards the floor.
 * @param {Skin} skin The head's skin.
 * @param {number[]} rotation The head's rotation.
 */
export function hangHair(skin, rotation) {
  const down = rotate(inverse(rotation), [0, -1, 0]);
  skin.place(HANGING_HAIR, [0, 0, 0], turnBetween([0, -1, 0], down));
}

/**
 * Return the binding of hair at a height, which swings more the lower it is.
 * @type {(height: number) => Binding}
 */
const hanging = (height) => boundTo(FIXED.joints[0], HANGING_HAIR, clamp(-2.4 * height, 0, 0.5));

/**
 * Return how far curls stand out at a point, as a share of the hair's thickness.
 * @param {number[]} point
 */
function curlAt([x, y, z]) {
  const scattered = 9973 * Math.sin(1290 * x + 7820 * y + 3770 * z);
  return 0.16 * (scattered - Math.floor(scattered) - 0.5);
}
