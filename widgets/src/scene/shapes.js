import { add, distance, unit } from "./vectors.js";

/** @import { Pose } from "../playback/motion.js" */
/** @import { Three } from "./three-bridge.js" */
/** @typedef {"box" | "ball" | "cylinder" | "cone" | "taper" | "disc"} Kind */

const BACK_SIDE = 1;

/** Builds meshes from a few shared unit shapes and materials, and frees them all at the end. */
export class Shapes {
  /** @type {Map<string, any>} */
  #owned = new Map();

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

  /** @returns {Shapes} The same shapes with fewer facets, for a crowd. */
  get coarse() {
    return (this.#coarse ??= new Shapes(this.three, 0.5));
  }

  /** @param {any} parent */
  group(parent) {
    const group = new this.three.Group();
    parent.add(group);
    return group;
  }

  /**
   * A lit shape that casts a shadow.
   * @param {any} parent
   * @param {Kind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} [centre]
   */
  solid(parent, kind, colour, size, centre = [0, 0, 0]) {
    const material = this.#own(`lit ${colour}`, () => new this.three.Lit({ color: colour }));
    const mesh = this.#mesh(parent, this.#geometry(kind), material, size, centre);
    mesh.castShadow = true;
    return mesh;
  }

  /**
   * A shape that shadows fall on.
   * @param {any} parent
   * @param {Kind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  ground(parent, kind, colour, size, centre) {
    // Under the cheaper material, a shadow would shut out the sky's light too and be black.
    const options = { color: colour, specular: 0 };
    const material = this.#own(`ground ${colour}`, () => new this.three.Ground(options));
    const mesh = this.#mesh(parent, this.#geometry(kind), material, size, centre);
    mesh.receiveShadow = true;
    return mesh;
  }

  /**
   * A box seen only from inside, so that the walls nearest the camera are not in its way.
   * @param {any} parent
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  walls(parent, colour, size, centre) {
    const options = { color: colour, emissive: "#1c1b19", side: BACK_SIDE };
    const material = this.#own(`walls ${colour}`, () => new this.three.Lit(options));
    return this.#mesh(parent, this.#geometry("box"), material, size, centre);
  }

  /**
   * An unlit shape, for marks and for things that glow.
   * @param {any} parent
   * @param {Kind} kind
   * @param {string} colour
   * @param {number[]} size
   * @param {number[]} centre
   */
  mark(parent, kind, colour, size, centre, opacity = 1) {
    return this.#mesh(parent, this.#geometry(kind), this.#flat(colour, opacity), size, centre);
  }

  /**
   * A ring that lies on the floor.
   * @param {any} parent
   * @param {string} colour
   * @param {number} inner
   * @param {number} outer
   * @param {number} opacity
   */
  ring(parent, colour, inner, outer, opacity) {
    const geometry = this.#own(`ring ${inner} ${outer}`, () =>
      new this.three.Ring(inner, outer, 64 * this.detail ** 2).rotateX(-Math.PI / 2),
    );
    return this.#mesh(parent, geometry, this.#flat(colour, opacity), [1, 1, 1], [0, 0.03, 0]);
  }

  /**
   * A picture that faces +Z, with nothing where it is clear.
   * @param {any} parent
   * @param {any} map
   * @param {number[]} size
   */
  screen(parent, map, [width, height]) {
    const geometry = this.#own("plane", () => new this.three.Plane(1, 1));
    const material = this.#own(map.uuid, () => new this.three.Flat({ map, alphaTest: 0.5 }));
    return this.#mesh(parent, geometry, material, [width, height, 1], [0, 0, 0]);
  }

  /**
   * Lays an upright shape between two points.
   * @param {any} bone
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
    for (const thing of this.#owned.values()) thing.dispose();
    this.#owned.clear();
    this.#coarse?.dispose();
  }

  /** @param {Kind} kind */
  #geometry(kind) {
    const { Box, Sphere, Cylinder } = this.three;
    const builders = {
      box: () => new Box(1, 1, 1),
      ball: () => new Sphere(0.5, 18 * this.detail, 12 * this.detail),
      cylinder: () => new Cylinder(0.5, 0.5, 1, 16 * this.detail),
      taper: () => new Cylinder(0.36, 0.5, 1, 16 * this.detail),
      cone: () => new Cylinder(0, 0.5, 1, 12),
      disc: () => new Cylinder(0.5, 0.5, 1, 64),
    };
    return this.#own(kind, builders[kind]);
  }

  /**
   * @param {string} colour
   * @param {number} opacity
   */
  #flat(colour, opacity) {
    const options = { color: colour, opacity, transparent: opacity < 1, depthWrite: opacity === 1 };
    return this.#own(`flat ${colour} ${opacity}`, () => new this.three.Flat(options));
  }

  /**
   * @param {any} parent
   * @param {any} geometry
   * @param {any} material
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
   * @param {string} key
   * @param {() => any} build
   */
  #own(key, build) {
    if (!this.#owned.has(key)) this.#owned.set(key, build());
    return this.#owned.get(key);
  }
}

/**
 * Moves an object to a pose, or hides it if there is none.
 * @param {any} object
 * @param {Pose | null} pose
 */
export function place(object, pose) {
  object.visible = !!pose;
  if (!pose) return;
  object.position.fromArray(pose.position);
  object.quaternion.fromArray(pose.rotation ?? [0, 0, 0, 1]);
}
