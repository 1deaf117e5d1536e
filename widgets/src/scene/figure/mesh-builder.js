// Collects grids of vertices into the arrays of one skinned mesh. Lengths are in metres.

import { add, clamp, cross, dot, unit } from "../vectors.js";

/** @typedef {[colour: number, red: number, green: number, blue: number]} Paint A colour of the palette, and the tint that multiplies it. */
/** @typedef {{joints: number[], share: number, centre: number[]}} Binding Two joints, the share of the second, and the point between them before the mesh is posed. */
/** @typedef {{at: number[], paint: Paint, binding: Binding, normal?: number[]}} Vertex */
/** @typedef {Record<"position" | "normal" | "binding" | "tint" | "index", number[]>} MeshArrays */

/** The colours of the palette. White is for the parts that are the same on everyone. */
export const [WHITE, SKIN, TOP, LEGS, HAIR] = [0, 1, 2, 3, 4];

/**
 * Return a colour of the palette, made lighter or darker.
 * @type {(colour: number, shade?: number) => Paint}
 */
export const shaded = (colour, shade = 1) => [colour, shade, shade, shade];

/**
 * Return a binding to one joint, or a `share` of the way to another, where both are at `centre`.
 * @type {(joint: number, other?: number, share?: number, centre?: number[]) => Binding}
 */
export const boundTo = (joint, other = joint, share = 0, centre = [0, 0, 0]) => ({
  joints: [joint, other],
  share,
  centre,
});

/**
 * Return `count + 1` evenly spaced numbers.
 * @type {(from: number, to: number, count: number) => number[]}
 */
export const spaced = (from, to, count) =>
  Array.from({ length: count + 1 }, (_, n) => from + ((to - from) * n) / count);

/**
 * Return a smooth function through the rows of a table, whose first column rises.
 * @param {number[][]} table
 * @returns {(key: number) => number[]} It gives the other columns.
 */
export function curveThrough(table) {
  const slopes = table.map((_, n) => {
    const [before, after] = [table[n - 1] ?? table[n], table[n + 1] ?? table[n]];
    return add(after, before, -1).map((rise) => rise / (after[0] - before[0]));
  });
  return (key) => {
    const n = clamp(
      table.findLastIndex((row) => row[0] <= key),
      0,
      table.length - 2,
    );
    const span = table[n + 1][0] - table[n][0];
    const t = clamp((key - table[n][0]) / span, 0, 1);
    return table[n]
      .map((from, column) => {
        const bow = (1 - t) * slopes[n][column] - t * slopes[n + 1][column];
        return (
          from + (table[n + 1][column] - from) * t * t * (3 - 2 * t) + span * t * (1 - t) * bow
        );
      })
      .slice(1);
  };
}

/**
 * Return a function that binds a vertex to the two nearest joints of a straight chain.
 * @param {number[][]} chain Each joint, and its distance along `axis`, in rising order.
 * @param {number[]} axis
 * @param {number[]} [origin]
 * @returns {(at: number[]) => Binding}
 */
export function alongChain(chain, axis, origin = [0, 0, 0]) {
  return (at) => {
    const along = dot(add(at, origin, -1), axis);
    const n = clamp(
      chain.findLastIndex(([, start]) => start <= along),
      0,
      chain.length - 2,
    );
    const [[first, from], [second, to]] = chain.slice(n);
    const share = clamp((along - from) / (to - from), 0, 1);
    return boundTo(first, second, share, add(origin, axis, from + share * (to - from)));
  };
}

/**
 * Return a point of an outline between a circle, for a `power` of 2, and a square.
 * @param {number} angle Radians from the front, which is the second coordinate's negative side.
 * @param {number} power
 */
export function roundedSquare(angle, power) {
  const [x, z] = [Math.sin(angle), -Math.cos(angle)];
  const length = (Math.abs(x) ** power + Math.abs(z) ** power) ** (1 / power);
  return [x / length, z / length];
}

/** The vertices and triangles of a mesh that is being built. */
export class MeshBuilder {
  /** @type {MeshArrays} */
  arrays = { position: [], normal: [], binding: [], tint: [], index: [] };

  /** @param {boolean} fine Whether the mesh is for a close view, and not for a crowd. */
  constructor(fine) {
    this.fine = fine;
  }

  /**
   * Return the angles of the vertices round a ring, which has half as many in a crowd.
   * @param {number} count
   */
  angles(count) {
    return spaced(0, 2 * Math.PI, this.fine ? count : Math.max(count >> 1, 4)).slice(0, -1);
  }

  /**
   * Return where to put rings from `from` to `to`: at a table's rows, and for a close view halfway
   * between them too.
   * @param {number[][]} table
   */
  stations(table, from = table[0][0], to = table[table.length - 1][0]) {
    const keys = [from, ...table.map(([key]) => key).filter((key) => key > from && key < to), to];
    return keys.flatMap((key, n) => (n && this.fine ? [(keys[n - 1] + key) / 2, key] : [key]));
  }

  /**
   * Add a smooth surface through rows of vertices. It faces away from its own middle, unless its
   * vertices have normals.
   * @param {Vertex[][]} rows
   * @param {boolean} [closed] Whether each row is a ring.
   */
  surface(rows, closed = true) {
    const [vertices, width, { arrays }] = [rows.flat(), rows[0].length, this];
    const middle = vertices.reduce((sum, { at }) => add(sum, at, 1 / vertices.length), [0, 0, 0]);
    const [normals, triangles] = [vertices.map(() => [0, 0, 0]), /** @type {number[][]} */ ([])];
    let outwards = 0;
    for (let a = 0; a < vertices.length - width; a++) {
      const b = (a + 1) % width ? a + 1 : a + 1 - width;
      if (b < a && !closed) continue;
      const corners = [a, b, b + width, a + width];
      const [p, q, r, s] = corners.map((corner) => vertices[corner].at);
      const area = cross(add(r, p, -1), add(s, q, -1));
      if (dot(area, area) < 1e-18) continue;
      for (const corner of corners) normals[corner] = add(normals[corner], unit(area));
      outwards += dot(area, vertices[a].normal ?? add(p, middle, -1));
      triangles.push([a, b, b + width], [a, b + width, a + width]);
    }
    const first = arrays.position.length / 3;
    for (const triangle of triangles) {
      if (outwards < 0) triangle.reverse();
      arrays.index.push(...triangle.map((corner) => first + corner));
    }
    vertices.forEach(({ at, normal, binding, paint: [colour, ...tint] }, n) => {
      arrays.position.push(...add(at, binding.centre, -1));
      arrays.normal.push(...(normal ?? unit(add([0, 0, 0], normals[n], Math.sign(outwards)))));
      arrays.binding.push(...binding.joints, binding.share, colour);
      arrays.tint.push(...tint);
    });
  }

  /**
   * Add an ellipsoid.
   * @param {number[]} radii
   * @param {(offset: number[]) => Vertex} vertexAt Returns the vertex at an offset from its centre.
   * @param {number} [sides]
   */
  ellipsoid([a, b, c], vertexAt, sides = 12) {
    const angles = this.angles(sides);
    this.surface(
      spaced(0, Math.PI, Math.ceil(0.6 * angles.length)).map((polar) =>
        angles.map((angle) => {
          const out = Math.sin(polar);
          return vertexAt([
            a * out * Math.sin(angle),
            b * Math.cos(polar),
            c * out * Math.cos(angle),
          ]);
        }),
      ),
    );
  }
}
