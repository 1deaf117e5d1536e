// Draws very many shapes in a few calls, one for each kind. This release of three.js has
// instancing but no instanced mesh, so its shaders are given each shape's place by hand.

/** @import { Three } from "./three-bridge.js" */
/** @typedef {{mesh: any, columns: any[], count: number}} Kind `columns` are a matrix's four, and the colour. */

const NAMES = ["acrossOf", "upOf", "backOf", "placeOf", "color"];
const [VERTEX_COLOURS, RGBA_DEPTH] = [2, 3201];

/** @param {{vertexShader: string}} shader */
function placeInstances(shader) {
  const axes = "mat3(acrossOf, upOf, backOf)";
  const sizes = "vec3(dot(acrossOf, acrossOf), dot(upOf, upOf), dot(backOf, backOf))";
  const declared = NAMES.slice(0, 4).map((name) => `attribute vec3 ${name};\n`);
  shader.vertexShader =
    declared.join("") +
    shader.vertexShader
      .replace("#include <begin_vertex>", `vec3 transformed = ${axes} * position + placeOf;`)
      .replace(
        "#include <beginnormal_vertex>",
        `vec3 objectNormal = ${axes} * (normal / ${sizes});`,
      );
}

/** Build under `root` as under any group, and call `update` after moving things. */
export class Batch {
  /** @type {Map<string, Kind>} */
  #kinds = new Map();
  /** @type {Map<object, {kind: Kind, at: number}>} */
  #slots = new Map();

  /**
   * @param {Three} three
   * @param {any} parent
   */
  constructor(three, parent) {
    this.three = three;
    this.parent = parent;
    this.root = new three.Group();
  }

  update() {
    this.root.updateMatrixWorld();
    for (const kind of this.#kinds.values()) kind.count = 0;
    this.root.traverseVisible(this.#add);
    for (const { mesh, count } of this.#kinds.values()) {
      mesh.visible = count > 0;
      mesh.geometry.maxInstancedCount = count;
    }
    this.#send();
  }

  /**
   * Quicker than `update`, where only this has moved and nothing was shown or hidden.
   * @param {any} group
   */
  refresh(group) {
    group.updateMatrixWorld();
    group.traverseVisible(this.#write);
    this.#send();
  }

  /** Empties it, and keeps its shaders. */
  clear() {
    this.root.remove(...this.root.children);
    this.#slots.clear();
    this.update();
  }

  dispose() {
    for (const { mesh } of this.#kinds.values()) {
      this.parent.remove(mesh);
      for (const own of [mesh.geometry, mesh.material, mesh.customDepthMaterial]) own.dispose();
    }
    this.#kinds.clear();
  }

  #send() {
    for (const { columns } of this.#kinds.values()) {
      for (const column of columns) column.needsUpdate = true;
    }
  }

  /** @param {any} shape */
  #add = (shape) => {
    if (!shape.isMesh) return;
    const slot = this.#slots.get(shape) ?? this.#sort(shape);
    const { kind } = slot;
    slot.at = 3 * kind.count++;
    if (slot.at >= kind.columns[0].array.length) this.#grow(kind, 2 * kind.count);
    this.#write(shape);
  };

  /** @param {any} shape */
  #write = (shape) => {
    const slot = shape.isMesh && this.#slots.get(shape);
    if (!slot) return;
    const { kind, at } = slot;
    const matrix = shape.matrixWorld.elements;
    const { r, g, b } = shape.material.color;
    for (let column = 0; column < 4; column++) {
      const { array } = kind.columns[column];
      array[at] = matrix[4 * column];
      array[at + 1] = matrix[4 * column + 1];
      array[at + 2] = matrix[4 * column + 2];
    }
    const { array } = kind.columns[4];
    array[at] = r;
    array[at + 1] = g;
    array[at + 2] = b;
  };

  /** @param {any} shape */
  #sort(shape) {
    const { geometry, material, castShadow } = shape;
    const key = `${geometry.uuid} ${material.type} ${material.opacity} ${castShadow}`;
    let kind = this.#kinds.get(key);
    if (!kind) {
      const own = Object.assign(geometry.clone(), { isInstancedBufferGeometry: true });
      const mesh = Object.assign(new this.three.Mesh(own, material.clone()), { castShadow });
      mesh.material.setValues({ color: "#ffffff", vertexColors: VERTEX_COLOURS });
      mesh.customDepthMaterial = new this.three.Depth({ depthPacking: RGBA_DEPTH });
      mesh.material.onBeforeCompile = mesh.customDepthMaterial.onBeforeCompile = placeInstances;
      mesh.frustumCulled = false;
      this.parent.add(mesh);
      this.#kinds.set(key, (kind = { mesh, columns: [], count: 0 }));
      this.#grow(kind, 64);
    }
    const slot = { kind, at: 0 };
    this.#slots.set(shape, slot);
    return slot;
  }

  /**
   * @param {Kind} kind
   * @param {number} room
   */
  #grow(kind, room) {
    const { geometry } = kind.mesh;
    // This frees the old columns on the graphics card. The rest is sent again when next drawn.
    geometry.dispose();
    kind.columns = NAMES.map((name, n) => {
      const column = new geometry.attributes.position.constructor(new Float32Array(3 * room), 3);
      column.array.set(kind.columns[n]?.array ?? []);
      Object.assign(column, {
        isInstancedBufferAttribute: true,
        meshPerAttribute: 1,
        dynamic: true,
      });
      geometry.addAttribute(name, column);
      return column;
    });
  }
}
