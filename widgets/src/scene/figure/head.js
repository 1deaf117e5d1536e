// Builds the figure's head and face, and sets its expression. The head's centre is the origin, its
// face is towards -Z, and lengths are in metres.

import { add, clamp, unit } from "../vectors.js";
import {
  boundTo,
  curveThrough,
  HAIR,
  roundedSquare,
  shaded,
  SKIN,
  spaced,
  WHITE,
} from "./mesh-builder.js";

/** @import { Face } from "../figure.js" */
/** @import { Skin } from "../skinning.js" */
/** @import { Binding, MeshBuilder, Paint, Vertex } from "./mesh-builder.js" */

/** The joints of the head. Each slides some features over the face. */
const [SKULL, LEFT_IRIS, RIGHT_IRIS, LIDS, BROWS, JAW, MOUTH_CORNERS] = [0, 1, 2, 3, 4, 5, 6];
/** The joint that long hair hangs from. */
export const HANGING_HAIR = 7;
export const HEAD_JOINT_COUNT = 8;
/** The binding of everything that does not move within the head. */
export const FIXED = boundTo(SKULL);
/** The height of the top of the skull. */
export const CROWN = 0.119;

/** Each row has a height, and the head's half width and the Z of its front and back there. */
const PROFILE = [
  [-0.12, 0, -0.06, -0.06],
  [-0.116, 0.022, -0.081, -0.034],
  [-0.104, 0.043, -0.091, -0.002],
  [-0.082, 0.064, -0.096, 0.036],
  [-0.055, 0.078, -0.099, 0.066],
  [-0.025, 0.085, -0.099, 0.088],
  [0.005, 0.087, -0.098, 0.099],
  [0.04, 0.087, -0.096, 0.103],
  [0.07, 0.08, -0.088, 0.096],
  [0.095, 0.062, -0.068, 0.076],
  [0.112, 0.034, -0.036, 0.044],
  [CROWN, 0, 0.004, 0.004],
];
/** Each row has a height, and the nose's half width and how far it stands out there. */
const NOSE = [
  [-0.043, 0.004, 0],
  [-0.039, 0.014, 0.011],
  [-0.031, 0.015, 0.019],
  [-0.02, 0.011, 0.014],
  [-0.002, 0.007, 0.004],
  [0.016, 0.007, -0.001],
];
const [profile, nose] = [PROFILE, NOSE].map(curveThrough);
const SQUARENESS = 2.35;
const EYE = { x: 0.038, y: 0.001, width: 0.0205, above: 0.0135, below: 0.0115, iris: 0.0118 };
const MOUTH = { y: -0.067, width: 0.026, smile: 0.004 };
/** @type {Paint[]} */
const [DARK, IRIS, LIP, MOUTH_INSIDE] = [
  [WHITE, 0.11, 0.08, 0.08],
  [WHITE, 0.33, 0.21, 0.14],
  [SKIN, 0.92, 0.68, 0.7],
  [SKIN, 0.42, 0.2, 0.22],
];

/**
 * Return the point of the skull at a height, and at an angle in radians from the front.
 * @type {(angle: number, height: number) => number[]}
 */
export const onSkull = (angle, height) => {
  const [[width, front, back], [x, z]] = [profile(height), roundedSquare(angle, SQUARENESS)];
  return [x * width, height, (front + back + z * (back - front)) / 2];
};

/**
 * Return the Z of the face at a point.
 * @type {(x: number, y: number) => number}
 */
const faceDepth = (x, y) => {
  const [width, front, back] = profile(y);
  const out = (1 - Math.abs(x / width) ** SQUARENESS) ** (1 / SQUARENESS);
  return (front + back - out * (back - front)) / 2;
};

/**
 * Return a vertex `lift` in front of the face, which is lit as the face under it is.
 * @type {(x: number, y: number, lift: number, paint: Paint, binding?: Binding) => Vertex}
 */
const onFace = (x, y, lift, paint, binding = FIXED) => {
  const z = faceDepth(x, y);
  const normal = unit([faceDepth(x + 1e-4, y) - z, faceDepth(x, y + 1e-4) - z, -1e-4]);
  return { at: [x, y, z - lift], normal, paint, binding };
};
const EYE_SLOPE = (faceDepth(EYE.x + 0.008, EYE.y) - faceDepth(EYE.x - 0.008, EYE.y)) / 0.016;

/**
 * Add a head without hair.
 * @param {MeshBuilder} mesh
 */
export function buildHead(mesh) {
  mesh.surface(
    mesh.stations(PROFILE).map((height) =>
      mesh.angles(26).map((angle) => {
        const at = onSkull(angle, height);
        const fromCheek = Math.hypot(Math.abs(at[0]) - 0.054, at[1] + 0.042, at[2] + 0.08);
        const blush = Math.max(1 - fromCheek / 0.03, 0);
        return { at, binding: FIXED, paint: [SKIN, 1, 1 - 0.13 * blush, 1 - 0.11 * blush] };
      }),
    ),
  );
  mesh.surface(
    mesh.stations(NOSE).map((height) =>
      spaced(-1.7, 1.7, mesh.fine ? 6 : 2).map((angle) => {
        const [width, out] = nose(height);
        const [x, warmth] = [width * Math.sin(angle), 4 * Math.max(out, 0)];
        const at = [x, height, faceDepth(x, height) - out * Math.cos(angle)];
        return { at, binding: FIXED, paint: [SKIN, 1, 1 - warmth, 1 - warmth] };
      }),
    ),
    false,
  );
  for (const side of [-1, 1]) {
    buildEar(mesh, side);
    buildEye(mesh, side);
  }
  buildMouth(mesh);
}

/**
 * Move the eyes, lids, brows and mouth.
 * @param {Skin} skin
 * @param {Face} face
 */
export function placeFeatures(skin, { eyes: [yaw, pitch] = [0, 0], mouth = 0, brows = 0, blink }) {
  const [x, y] = [-0.015 * clamp(yaw, -0.6, 0.6), 0.009 * clamp(pitch, -0.5, 0.5)];
  skin.place(LEFT_IRIS, [x, y, -x * EYE_SLOPE]);
  skin.place(RIGHT_IRIS, [x, y, x * EYE_SLOPE]);
  // The upper lids follow the eyes down, and are a little lower in a sad or a stern face.
  const lowered = blink ? EYE.above + EYE.below : Math.max(-1.3 * y, 0) + 0.002 * Math.abs(brows);
  skin.place(LIDS, [0, -lowered, -0.11 * lowered]);
  skin.place(BROWS, [0, -0.009 * brows + 0.5 * y, -0.001]);
  skin.place(JAW, [0, -0.013 * mouth, 0]);
  skin.place(MOUTH_CORNERS, [0, -0.007 * Math.abs(brows), 0]);
}

/**
 * Add an ear, which is a rim round a darker hollow.
 * @param {MeshBuilder} mesh
 * @param {number} side
 */
function buildEar(mesh, side) {
  const rings = [
    [0.7, -0.012, 1],
    [1, 0, 1],
    [0.85, 0.005, 1],
    [0.55, 0.003, 0.86],
    [0, -0.001, 0.74],
  ];
  mesh.surface(
    rings.map(([size, out, shade]) =>
      mesh.angles(10).map((angle) => {
        const [up, back] = [0.023 * size * Math.cos(angle), 0.014 * size * Math.sin(angle)];
        const offset = [side * (out + 0.55 * back + 0.12 * up), up, back + 0.15 * up];
        /** @type {Paint} */
        const paint = [SKIN, shade, 0.95 * shade ** 1.3, 0.95 * shade ** 1.3];
        return { at: add([side * 0.09, -0.014, 0.008], offset), paint, binding: FIXED };
      }),
    ),
  );
}

/**
 * Add an eye and its brow, as layers on the face. The lids lie over the iris, and so hide its edge.
 * @param {MeshBuilder} mesh
 * @param {number} side
 */
function buildEye(mesh, side) {
  const across = spaced(-Math.PI / 2, Math.PI / 2, mesh.fine ? 10 : 4).map(Math.sin);
  /** @type {(...rows: ((u: number, arch: number) => Vertex)[]) => void} `u` runs from -1 by the nose to 1. */
  const strip = (...rows) =>
    mesh.surface(
      rows.map((row) => across.map((u) => row(u, (1 - u * u) ** 0.6))),
      false,
    );
  /** @type {(u: number, up: number, lift: number, paint: Paint, closing?: number) => Vertex} */
  const at = (u, up, lift, paint, closing = 0) =>
    onFace(
      side * (EYE.x + u * EYE.width),
      EYE.y + up + 0.001 * u,
      lift,
      paint,
      boundTo(SKULL, LIDS, closing),
    );
  /** @type {(x: number, y: number, radius: number, lift: number, paint: Paint) => void} */
  const disc = (x, y, radius, lift, paint) => {
    const binding = boundTo(side < 0 ? LEFT_IRIS : RIGHT_IRIS);
    /** @type {(size: number, angle: number) => Vertex} */
    const point = (size, angle) =>
      onFace(
        side * (EYE.x - 0.001) + x + size * Math.sin(angle),
        EYE.y + 0.001 + y + size * Math.cos(angle),
        lift,
        paint,
        binding,
      );
    mesh.surface([0, radius].map((size) => mesh.angles(14).map((angle) => point(size, angle))));
  };
  const [skin, white] = [shaded(SKIN), shaded(WHITE, 1.05)];
  strip(
    (u, arch) => at(u, EYE.above * arch, 0.0008, shaded(WHITE, 0.88)),
    (u, arch) => at(u, -EYE.below * arch, 0.0008, white),
  );
  disc(0, 0, EYE.iris, 0.0018, mesh.fine ? IRIS : DARK);
  if (mesh.fine) {
    disc(0, 0, 0.0072, 0.0022, DARK);
    disc(0.004, 0.004, 0.0026, 0.0026, shaded(WHITE, 1.2));
  }
  strip(
    (u, arch) => at(u, -EYE.below * arch, 0.003, skin),
    (u, arch) => at(1.25 * u, -(EYE.below + 0.007) * arch, 0.0016, skin),
  );
  strip(
    (u, arch) => at(1.25 * u, (EYE.above + 0.008) * arch, 0.0016, skin),
    (u, arch) => at(u, EYE.above * arch, 0.0034, shaded(SKIN, 0.92), arch),
  );
  strip(
    (u, arch) =>
      at(1.08 * u + 0.04, (EYE.above + 0.001) * arch + 0.0016 + 0.001 * u, 0.004, DARK, arch),
    (u, arch) => at(u, (EYE.above - 0.001) * arch - 0.0005, 0.004, DARK, arch),
  );
  /** @type {(edge: number) => (u: number, arch: number) => Vertex} */
  const brow = (edge) => (u, arch) => {
    const y = 0.033 - 0.004 * u * u + edge * (0.0034 - 0.0012 * u) * Math.sqrt(arch);
    const binding = boundTo(SKULL, BROWS, 0.45 - 0.55 * u);
    return onFace(side * (0.04 + 0.022 * u), y, 0.002, shaded(HAIR, 0.62), binding);
  };
  strip(brow(1), brow(-1));
}

/**
 * Add the lips, and the dark line between them, which widens as the jaw drops.
 * @param {MeshBuilder} mesh
 */
function buildMouth(mesh) {
  /** @type {(up: number, joint: number, paint: Paint) => Vertex[]} */
  const edge = (up, joint, paint) =>
    spaced(-Math.PI / 2, Math.PI / 2, mesh.fine ? 10 : 4).map((angle) => {
      const [u, arch] = [Math.sin(angle), Math.cos(angle)];
      const y = MOUTH.y + MOUTH.smile * u * u + up * arch ** (paint === LIP ? 1.5 : 0.5);
      const binding = boundTo(joint, MOUTH_CORNERS, u * u);
      return onFace(u * MOUTH.width, y, paint === LIP ? 0.0014 : 0.002, paint, binding);
    });
  mesh.surface([edge(0.0045, SKULL, LIP), edge(-0.008, JAW, LIP)], false);
  mesh.surface([edge(0.0012, SKULL, MOUTH_INSIDE), edge(-0.0012, JAW, MOUTH_INSIDE)], false);
}
