// Builds each kind of furniture from simple shapes, scaled to its size. Its front faces -Z.

import { DEGREE } from "./vectors.js";

/** @import { Furniture } from "../kernel/messages.js" */
/** @import { ShapeKind, Shapes } from "./shapes.js" */
/** @import { ThreeObject } from "./three-bridge.js" */
/** @typedef {(kind: ShapeKind, size: number[], centre: number[], colour?: string) => void} Add Adds one shape. Its size and centre are fractions of the piece's size: x and z run from -0.5, and y from 0. */

const [DARK, PALE, POT] = ["#4d4843", "#efe9df", "#b5704f"];
const BOOKS = ["#b9654e", "#5b7f9b", "#d6b56c", "#6d8f72", "#e6ded0"];
const SIDES = [-1, 1];

/** @type {(add: Add, height: number) => void} */
const legs = (add, height) => {
  for (const x of SIDES) {
    for (const z of SIDES) add("box", [0.07, height, 0.07], [x * 0.42, height / 2, z * 0.42]);
  }
};

/**
 * The builder of each kind. `add` makes a lit shape, and `glow` makes an unlit one.
 * @type {Record<string, (add: Add, glow: Add) => void>}
 */
const KINDS = {
  box: (add) => add("box", [1, 1, 1], [0, 0.5, 0]),
  table(add) {
    add("box", [1, 0.07, 1], [0, 0.965, 0]);
    legs(add, 0.93);
  },
  chair(add) {
    add("box", [1, 0.07, 1], [0, 0.5, 0]);
    add("box", [1, 0.47, 0.1], [0, 0.765, 0.45]);
    legs(add, 0.47);
  },
  sofa(add) {
    add("box", [0.98, 0.28, 0.96], [0, 0.2, 0]);
    add("box", [0.98, 0.9, 0.24], [0, 0.55, 0.38]);
    for (const x of SIDES) {
      add("box", [0.1, 0.66, 0.98], [x * 0.45, 0.39, 0]);
      add("box", [0.385, 0.18, 0.74], [x * 0.2, 0.43, -0.13]);
    }
  },
  shelf(add) {
    add("box", [1, 1, 0.06], [0, 0.5, 0.47]);
    for (const x of SIDES) add("box", [0.03, 1, 1], [x * 0.485, 0.5, 0]);
    for (let level = 0; level <= 4; level++) {
      const y = 0.01 + level * 0.245;
      add("box", [0.97, 0.02, 0.98], [0, y, 0]);
      for (let book = 0; level < 4 && book < 3; book++) {
        const [n, x] = [level * 3 + book, -0.34 + 0.3 * book + 0.05 * (level % 3)];
        const height = 0.13 + 0.02 * (n % 3);
        const width = 0.12 + 0.04 * (n % 4);
        add("box", [width, height, 0.6], [x, y + height / 2, 0.1], BOOKS[(n * 2) % 5]);
      }
    }
  },
  counter(add) {
    add("box", [0.97, 0.95, 0.92], [0, 0.475, 0.03]);
    add("box", [1, 0.05, 1], [0, 0.975, 0], PALE);
  },
  plant(add) {
    add("cylinder", [0.6, 0.24, 0.6], [0, 0.12, 0], POT);
    add("cylinder", [0.07, 0.4, 0.07], [0, 0.42, 0], DARK);
    add("ball", [0.9, 0.36, 0.9], [0.04, 0.66, 0]);
    add("ball", [0.68, 0.28, 0.68], [-0.08, 0.86, 0.05]);
  },
  lamp(add, glow) {
    add("cylinder", [0.7, 0.02, 0.7], [0, 0.01, 0], DARK);
    add("cylinder", [0.07, 0.82, 0.07], [0, 0.41, 0], DARK);
    glow("taper", [1, 0.2, 1], [0, 0.9, 0]);
  },
  picture(add) {
    add("box", [1, 1, 0.8], [0, 0.5, 0.1], DARK);
    add("box", [0.94, 0.91, 0.8], [0, 0.5, 0], PALE);
    add("box", [0.8, 0.72, 0.8], [0, 0.5, -0.1]);
  },
  window(add, glow) {
    add("box", [1, 1, 0.8], [0, 0.5, 0.1], "#fbfaf7");
    for (const x of SIDES) glow("box", [0.44, 0.89, 0.8], [x * 0.235, 0.5, -0.1]);
  },
};

/**
 * Build a piece of furniture under `parent`, and return its group. An unknown kind becomes a box.
 * @param {Shapes} shapes
 * @param {ThreeObject} parent
 * @param {Furniture} piece
 */
export function buildFurniture(shapes, parent, { kind, position, size, turn, colour }) {
  const group = shapes.group(parent);
  group.position.fromArray(position);
  group.rotation.y = turn * DEGREE;
  /** @param {number[]} shares */
  const metres = (shares) => shares.map((share, axis) => share * size[axis]);
  /** @type {(how: "solid" | "mark" | "ground") => Add} */
  const adding = (how) => (shape, extent, centre, own) =>
    shapes[how](group, shape, own ?? colour, metres(extent), metres(centre));
  if (kind === "rug") KINDS.box(adding("ground"), adding("mark"));
  else (KINDS[kind] ?? KINDS.box)(adding("solid"), adding("mark"));
  return group;
}
