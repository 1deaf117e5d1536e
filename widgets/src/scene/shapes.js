// Builds the meshes that every 3D scene is made of. Sizes and positions are in metres.

import { drawSkinned, Skin } from "./skinning.js";
import { add, distance, unit } from "./vectors.js";

/** @import { Pose } from "../playback/motion.js" */
/** @import { Three, ThreeObject } from "./three-bridge.js" */
/** @typedef {"box" | "ball" | "cylinder" | "taper" | "disc"} ShapeKind */

const BACK_SIDE = 1;
/** These are three.js's numbers for colours by vertex, and for the packing of a shadow's depth. */
export const [VERTEX_COLOURS, RGBA_DEPTH] = [2, 3201];

/** Builds meshes from a few shared unit shapes and materials, and frees them all at the end. */
export class Shapes {
  /** @type {Map<string, ThreeObject>} */
  #cache = new Map();

  /** @type {Shapes | null} */
  #coarse = null;

  /**
   * @param {Three} three
   * @param {number} [detail] The share of the usual facets that round shapes have.
   */
  constructor(three, detail = 1) {
    this.detail = detail;
    this.three = three;
    this.up = new three.Vector(0, 1, 0);
    this.along = new three.Vector();
  }

  /**
   * The same shapes with fewer facets, for a crowd.
   * @returns {Shapes}
   */
  get coarse() {
    return (this.#coarse ??= new Shapes(this.three, 0.5));
  }

  /**
   * Add an empty group to `parent`, and return it.
   * @param {ThreeObject} parent
   */
  group(parent) {
    const group = new this.three.Group();
    parent.add(group);
    return group;
  }

  /**
   * Add a lit shape that casts a shadow.
   * @param {ThreeObject} parent
   * @param {ShapeKind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} [centre]
   */
  solid(parent, kind, colour, size, centre = [0, 0, 0]) {
    const material = this.#cached(`lit ${colour}`, () => new this.three.Lit({ color: colour }));
    const mesh = this.#mesh(parent, this.#geometry(kind), material, size, centre);
    mesh.castShadow = true;
    return mesh;
  }

  /**
   * Add a lit mesh that casts a shadow and bends. Its `skin` is a `Skin`, whose joints pose it.
   * @param {ThreeObject} parent
   * @param {string} name Meshes with the same name share a geometry.
   * @param {string[]} palette
   * @param {number} joints How many joints it has.
   * @param {() => Record<string, number[]>} build Returns the geometry's `index` and attributes.
   */
  skinned(parent, name, palette, joints, build) {
    const geometry = this.#cached(name, () => {
      const { index, ...attributes } = build();
      // pythreejs does not give these two constructors, but a plane holds both.
      const plane = new this.three.Plane();
      const built = new (Object.getPrototypeOf(Object.getPrototypeOf(plane)).constructor)();
      const Attribute = plane.attributes.position.constructor;
      for (const [key, values] of Object.entries(attributes))
        built.addAttribute(
          key,
          new Attribute(values, (3 * values.length) / attributes.position.length),
        );
      built.setIndex(index);
      return built;
    });
    const material = new this.three.Lit({ vertexColors: VERTEX_COLOURS });
    const colours = palette.map((colour) => material.color.clone().set(colour).toArray());
    const mesh = Object.assign(this.#mesh(parent, geometry, material, [1, 1, 1], [0, 0, 0]), {
      skin: new Skin(colours, joints),
      customDepthMaterial: new this.three.Depth({ depthPacking: RGBA_DEPTH }),
      castShadow: true,
      // The geometry holds offsets from joints, so its bounds do not say where the mesh is.
      frustumCulled: false,
    });
    drawSkinned(mesh);
    return mesh;
  }

  /**
   * Add a lit shape that receives shadows.
   * @param {ThreeObject} parent
   * @param {ShapeKind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  ground(parent, kind, colour, size, centre) {
    // With the cheaper Lambert material, a shadow would also block the sky's light, and be black.
    const options = { color: colour, specular: 0 };
    const material = this.#cached(`ground ${colour}`, () => new this.three.Ground(options));
    const mesh = this.#mesh(parent, this.#geometry(kind), material, size, centre);
    mesh.receiveShadow = true;
    return mesh;
  }

  /**
   * Add a box that is visible only from inside, so that the nearest walls do not block the camera.
   * @param {ThreeObject} parent
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  walls(parent, colour, size, centre) {
    const options = { color: colour, emissive: "#1c1b19", side: BACK_SIDE };
    const material = this.#cached(`walls ${colour}`, () => new this.three.Lit(options));
    return this.#mesh(parent, this.#geometry("box"), material, size, centre);
  }

  /**
   * Add an unlit shape, for markers and for things that glow.
   * @param {ThreeObject} parent
   * @param {ShapeKind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  mark(parent, kind, colour, size, centre, opacity = 1) {
    return this.#mesh(parent, this.#geometry(kind), this.#flat(colour, opacity), size, centre);
  }

  /**
   * Add a flat ring just above the floor, with these inner and outer radii.
   * @param {ThreeObject} parent
   * @param {string} colour
   * @param {number} inner
   * @param {number} outer
   * @param {number} opacity
   */
  ring(parent, colour, inner, outer, opacity) {
    const geometry = this.#cached(`ring ${inner} ${outer}`, () =>
      new this.three.Ring(inner, outer, 64 * this.detail ** 2).rotateX(-Math.PI / 2),
    );
    return this.#mesh(parent, geometry, this.#flat(colour, opacity), [1, 1, 1], [0, 0.03, 0]);
  }

  /**
   * Add a rectangle that faces +Z and shows the texture `map`. Transparent pixels are not drawn.
   * @param {ThreeObject} parent
   * @param {ThreeObject} map
   * @param {number[]} size
   */
  screen(parent, map, [width, height]) {
    const geometry = this.#cached("plane", () => new this.three.Plane(1, 1));
    const material = this.#cached(map.uuid, () => new this.three.Flat({ map, alphaTest: 0.5 }));
    return this.#mesh(parent, geometry, material, [width, height, 1], [0, 0, 0]);
  }

  /**
   * Move, turn and scale a shape so that its Y axis runs from one point to another.
   * @param {ThreeObject} bone
   * @param {number[]} from
   * @param {number[]} to
   */
  stretch(bone, from, to) {
    const offset = add(to, from, -1);
    bone.position.fromArray(add(from, offset, 0.5));
    bone.scale.y = Math.max(distance(from, to), 1e-3);
    bone.quaternion.setFromUnitVectors(this.up, this.along.fromArray(unit(offset)));
  }

  dispose() {
    for (const thing of this.#cache.values()) thing.dispose();
    this.#cache.clear();
    this.#coarse?.dispose();
  }

  /** @param {ShapeKind} kind */
  #geometry(kind) {
    const { Box, Sphere, Cylinder } = this.three;
    const builders = {
      box: () => new Box(1, 1, 1),
      ball: () => new Sphere(0.5, 18 * this.detail, 12 * this.detail),
      cylinder: () => new Cylinder(0.5, 0.5, 1, 16 * this.detail),
      taper: () => new Cylinder(0.36, 0.5, 1, 16 * this.detail),
      disc: () => new Cylinder(0.5, 0.5, 1, 64),
    };
    return this.#cached(kind, builders[kind]);
  }

  /**
   * @param {string} colour
   * @param {number} opacity
   */
  #flat(colour, opacity) {
    const options = { color: colour, opacity, transparent: opacity < 1, depthWrite: opacity === 1 };
    return this.#cached(`flat ${colour} ${opacity}`, () => new this.three.Flat(options));
  }

  /**
   * @param {ThreeObject} parent
   * @param {ThreeObject} geometry
   * @param {ThreeObject} material
   * @param {number[]} size
   * @param {number[]} centre
   */
  #mesh(parent, geometry, material, size, centre) {
    const mesh = new this.three.Mesh(geometry, material);
    mesh.scale.fromArray(size);
    mesh.position.fromArray(centre);
    parent.add(mesh);
    return mesh;
  }

  /**
   * Return the geometry or material cached under `key`, building it the first time.
   * @param {string} key
   * @param {() => ThreeObject} build
   */
  #cached(key, build) {
    if (!this.#cache.has(key)) this.#cache.set(key, build());
    return this.#cache.get(key);
  }
}

/**
 * Move an object to a pose, or hide it if there is none.
 * @param {ThreeObject} object
 * @param {Pose | null} pose
 */
export function place(object, pose) {
  object.visible = !!pose;
  if (!pose) return;
  object.position.fromArray(pose.position);
  object.quaternion.fromArray(pose.rotation ?? [0, 0, 0, 1]);
}
