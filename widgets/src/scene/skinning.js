// Bends a mesh on the graphics card. Each vertex is an offset from a point between two joints, and
// is turned by a blend of their rotations. A limb therefore keeps its thickness where it bends, and
// stretches to any length.

/** @import { ThreeObject } from "./three-bridge.js" */

/** The number of colours in a skin's palette. */
export const PALETTE_SIZE = 5;
/** The most joints that a skin can have. */
export const MAX_JOINTS = 56;

/** The colours and joints of one skinned mesh, packed in fours as the shader reads them. */
export class Skin {
  /**
   * @param {number[][]} palette Red, green and blue from 0 to 1, for each of `PALETTE_SIZE` colours.
   * @param {number} joints How many joints there are. They start at the origin, not turned.
   */
  constructor(palette, joints) {
    this.values = new Float32Array(4 * PALETTE_SIZE + 8 * joints);
    palette.forEach((colour, n) => this.values.set(colour, 4 * n));
    for (let joint = 0; joint < joints; joint++) this.place(joint, [0, 0, 0]);
  }

  /**
   * Move a joint, in the mesh's own axes.
   * @param {number} joint
   * @param {number[]} position
   * @param {number[]} [rotation]
   */
  place(joint, position, rotation = [0, 0, 0, 1]) {
    const [values, at] = [this.values, 4 * PALETTE_SIZE + 8 * joint];
    for (let n = 0; n < 3; n++) values[at + n] = position[n];
    for (let n = 0; n < 4; n++) values[at + 4 + n] = rotation[n];
  }
}

// `binding` holds the two joints, the share of the second one, and the index of the colour.
const BEND = `
attribute vec4 binding;
attribute vec3 tint;
vec3 turned(vec4 q, vec3 v) { return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v); }
void main() {
  vec2 joints = ${PALETTE_SIZE}.0 + 2.0 * binding.xy;
  vec4 firstTurn = skinValue(joints.x + 1.0), secondTurn = skinValue(joints.y + 1.0);
  if (dot(firstTurn, secondTurn) < 0.0) secondTurn = -secondTurn;
  vec4 turn = normalize(mix(firstTurn, secondTurn, binding.z));
  vec3 bentNormal = turned(turn, normal);
  vec3 bentPosition = mix(skinValue(joints.x).xyz, skinValue(joints.y).xyz, binding.z)
    + turned(turn, position);
`;
// The scenes' light is very even. A soft light from beside the camera shows the body's form, and
// sets an arm apart from a chest of the same colour.
const PAINT = `
#include <defaultnormal_vertex>
float lit = max(dot(normalize(transformedNormal), vec3(-0.3, 0.3, 0.9)), 0.0);
vColor = skinValue(binding.w).rgb * tint * mix(vec3(0.9, 0.84, 0.83), vec3(1.12), lit);
`;

/**
 * Return a vertex shader that computes `bentPosition` and `bentNormal`, and paints each vertex.
 * @param {string} shader One of three.js's vertex shaders.
 * @param {string} reader GLSL that defines `vec4 skinValue(float index)`.
 */
export function withSkinning(shader, reader) {
  return shader
    .replace("void main() {", reader + BEND)
    .replace("#include <defaultnormal_vertex>", shader.includes("<color_vertex>") ? PAINT : "$&");
}

/**
 * Make a mesh's materials read its skin, for when it is drawn alone and not by a `ShapeBatch`.
 * @param {ThreeObject} mesh
 */
export function drawSkinned({ material, customDepthMaterial, skin }) {
  const reader = `uniform vec4 skin[${PALETTE_SIZE + 2 * MAX_JOINTS}];
    vec4 skinValue(float index) { return skin[int(index + 0.5)]; }`;
  /** @param {{vertexShader: string, uniforms: Record<string, object>}} shader */
  const patch = (shader) => {
    shader.uniforms.skin = { value: skin.values };
    shader.vertexShader = withSkinning(shader.vertexShader, reader)
      .replace("#include <begin_vertex>", "vec3 transformed = bentPosition;")
      .replace("#include <beginnormal_vertex>", "vec3 objectNormal = bentNormal;");
  };
  material.onBeforeCompile = customDepthMaterial.onBeforeCompile = patch;
}
