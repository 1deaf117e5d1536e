// Draws many shapes with one draw call for each kind. This release of three.js has instancing but
// no InstancedMesh, so its shaders are patched to read each shape's transform.

import { RGBA_DEPTH, VERTEX_COLOURS } from "./shapes.js";
import { withSkinning } from "./skinning.js";

/** @import { Three, ThreeObject } from "./three-bridge.js" */
/** @typedef {{mesh: ThreeObject, columns: ThreeObject[], count: number, skins?: Skins}} Instances The shapes that share a draw call. `columns` holds five attributes: the four columns of the matrix, and the colour. */
/** @typedef {{width: number, texture: {value: ThreeObject}, size: {value: number[]}}} Skins A texture with one row of `width` pixels for each instance's skin, and its size, as uniforms. */

const ATTRIBUTES = ["axisX", "axisY", "axisZ", "origin", "color"];
const [RGBA, FLOAT] = [1023, 1015];
// A skinned shape's colours are in its skin, so its `color` holds its row of the texture.
const SKIN_READER = `
#ifndef USE_COLOR
attribute vec3 color;
#endif
uniform sampler2D skins;
uniform vec2 skinSize;
vec4 skinValue(float index) { return texture2D(skins, (vec2(index, color.x) + 0.5) / skinSize); }
`;

/**
 * Patch a vertex shader so that it transforms each instance by that instance's attributes.
 * @param {{vertexShader: string}} shader
 * @param {boolean} [skinned]
 */
function placeInstances(shader, skinned = false) {
  const [position, direction] = skinned ? ["bentPosition", "bentNormal"] : ["position", "normal"];
  const axes = "mat3(axisX, axisY, axisZ)";
  const sizes = "vec3(dot(axisX, axisX), dot(axisY, axisY), dot(axisZ, axisZ))";
  const declared = ATTRIBUTES.slice(0, 4).map((name) => `attribute vec3 ${name};\n`);
  const normal = `vec3 objectNormal = ${axes} * (${direction} / ${sizes});`;
  const body = (skinned ? withSkinning(shader.vertexShader, SKIN_READER) : shader.vertexShader)
    .replace("#include <begin_vertex>", `vec3 transformed = ${axes} * ${position} + origin;`)
    .replace("#include <beginnormal_vertex>", normal);
  shader.vertexShader = declared.join("") + body;
}

/**
 * Draws the shapes under its `root` by instancing. Add shapes as to any group, and call `update`
 * after moving them.
 */
export class ShapeBatch {
  /** @type {Map<string, Instances>} */
  #kinds = new Map();
  /** @type {Map<object, {kind: Instances, at: number}>} */
  #slots = new Map();

  /**
   * @param {Three} three
   * @param {ThreeObject} parent
   */
  constructor(three, parent) {
    this.three = three;
    this.parent = parent;
    this.root = new three.Group();
  }

  /** Send the transform and colour of every visible shape to the graphics card. */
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
   * Update only one group's shapes on the graphics card. This is quicker than `update`, but is
   * right only if nothing else has moved and nothing was shown or hidden.
   * @param {ThreeObject} group
   */
  refresh(group) {
    group.updateMatrixWorld();
    group.traverseVisible(this.#write);
    this.#send();
  }

  /** Remove all shapes, but keep the compiled shaders. */
  clear() {
    this.root.remove(...this.root.children);
    this.#slots.clear();
    this.update();
  }

  dispose() {
    for (const { mesh, skins } of this.#kinds.values()) {
      skins?.texture.value.dispose();
      this.parent.remove(mesh);
      for (const own of [mesh.geometry, mesh.material, mesh.customDepthMaterial]) own.dispose();
    }
    this.#kinds.clear();
  }

  #send() {
    for (const { columns, skins } of this.#kinds.values()) {
      if (skins) skins.texture.value.needsUpdate = true;
      for (const column of columns) column.needsUpdate = true;
    }
  }

  /**
   * Give a visible shape the next place among the instances of its kind.
   * @param {ThreeObject} shape
   */
  #add = (shape) => {
    if (!shape.isMesh) return;
    const slot = this.#slots.get(shape) ?? this.#assign(shape);
    const { kind } = slot;
    slot.at = 3 * kind.count++;
    if (slot.at >= kind.columns[0].array.length) this.#grow(kind, 2 * kind.count);
    this.#write(shape);
  };

  /**
   * Copy a shape's transform and colour into its place in the attributes.
   * @param {ThreeObject} shape
   */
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
    if (kind.skins) {
      array[at] = at / 3;
      kind.skins.texture.value.image.data.set(
        shape.skin.values,
        (at / 3) * shape.skin.values.length,
      );
      return;
    }
    array[at] = r;
    array[at + 1] = g;
    array[at + 2] = b;
  };

  /**
   * Assign a new shape to the instanced mesh for its geometry and material, creating that if
   * needed.
   * @param {ThreeObject} shape
   */
  #assign(shape) {
    const { geometry, material, castShadow } = shape;
    const key = `${geometry.uuid} ${material.type} ${material.opacity} ${castShadow}`;
    let kind = this.#kinds.get(key);
    if (!kind) {
      const own = Object.assign(geometry.clone(), { isInstancedBufferGeometry: true });
      const mesh = Object.assign(new this.three.Mesh(own, material.clone()), { castShadow });
      mesh.material.setValues({ color: "#ffffff", vertexColors: VERTEX_COLOURS });
      mesh.customDepthMaterial = new this.three.Depth({ depthPacking: RGBA_DEPTH });
      /** @type {Skins | undefined} */
      const skins = shape.skin && {
        width: shape.skin.values.length / 4,
        texture: { value: null },
        size: { value: [0, 0] },
      };
      // three.js tells patched shaders apart by the text of this function, so there must be two.
      /** @type {(shader: {vertexShader: string, uniforms: object}) => void} */
      const patch = skins
        ? (shader) => {
            Object.assign(shader.uniforms, { skins: skins.texture, skinSize: skins.size });
            placeInstances(shader, true);
          }
        : (shader) => placeInstances(shader);
      mesh.material.onBeforeCompile = mesh.customDepthMaterial.onBeforeCompile = patch;
      mesh.frustumCulled = false;
      this.parent.add(mesh);
      this.#kinds.set(key, (kind = { mesh, columns: [], count: 0, skins }));
      this.#grow(kind, 64);
    }
    const slot = { kind, at: 0 };
    this.#slots.set(shape, slot);
    return slot;
  }

  /**
   * Resize a kind's attributes to hold this many instances.
   * @param {Instances} kind
   * @param {number} capacity
   */
  #grow(kind, capacity) {
    const { geometry } = kind.mesh;
    // This frees the old columns on the graphics card. The rest is sent again when next drawn.
    geometry.dispose();
    kind.columns = ATTRIBUTES.map((name, n) => {
      const column = new geometry.attributes.position.constructor(
        new Float32Array(3 * capacity),
        3,
      );
      column.array.set(kind.columns[n]?.array ?? []);
      Object.assign(column, {
        isInstancedBufferAttribute: true,
        meshPerAttribute: 1,
        dynamic: true,
      });
      geometry.addAttribute(name, column);
      return column;
    });
    if (!kind.skins) return;
    const { width, texture, size } = kind.skins;
    const values = new Float32Array(4 * width * capacity);
    values.set(texture.value?.image.data ?? []);
    texture.value?.dispose();
    texture.value = new this.three.DataTexture(values, width, capacity, RGBA, FLOAT);
    size.value = [width, capacity];
  }
}
