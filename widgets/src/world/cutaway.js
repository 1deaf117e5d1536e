// Cuts away the parts of a level that would hide the people from the replay's main camera.

import { add, clamp, unit } from "../scene/vectors.js";

/** @import { ThreeObject } from "../scene/three-bridge.js" */

/** Heights above the floor, in metres. Furniture is mostly below the first, and is never cut. */
const [WAIST, CEILINGS, WALLS] = [0.95, 2.05, 3.2];
/** The radius of the opening in front of a head, in metres at the head's distance. */
const OPENING = 0.75;
/** Walls are cut from this many metres in front of the camera's target. */
const MARGIN = 1.2;
/** From further away than this many metres, the user is looking at the level as a whole. */
const OVERVIEW = 25;
/** How many heads get an opening. */
const MOST_HEADS = 8;
const NEVER = 1e9;

/**
 * Where a level is cut, in the scene's coordinates.
 * @typedef {object} Cut
 * @property {number[]} heights Those above which near things, ceilings and all walls are cut.
 * @property {number[]} plane The x, z and offset of the upright plane beyond which things are near.
 * @property {number[][]} heads The points in front of which an opening is cut.
 */

/**
 * Return the cut for a camera at `eye` that looks at `target`.
 * @param {number[]} eye
 * @param {number[]} target
 * @param {number[][]} heads The first one's height says which storey the people are on.
 * @returns {Cut}
 */
export function cutFor(eye, target, heads) {
  const height = heads[0]?.[1] ?? 1.6;
  const floor = height - clamp(height, 1, 1.9);
  const back = add(eye, target, -1);
  const [x, , z] = unit([back[0], 0, back[2]], [0, 0, 1]);
  // From above or from afar, walls are left standing. From inside the room, ceilings are.
  const isOverview = unit(back)[1] > 0.9 || Math.hypot(...back) > OVERVIEW;
  const isInside = eye[1] < floor + 2.4;
  return {
    heights: [WAIST, isInside ? NEVER : CEILINGS, isInside ? NEVER : WALLS].map((h) => floor + h),
    plane: [x, z, isOverview ? NEVER : x * target[0] + z * target[2] + MARGIN],
    heads: heads.slice(0, MOST_HEADS),
  };
}

// All levels on the page share these, since they hold a cut only while one picture is being drawn.
const uniforms = {
  cutHeights: { value: new Float32Array(3).fill(NEVER) },
  cutPlane: { value: new Float32Array(3) },
  cutHeads: { value: new Float32Array(4 * MOST_HEADS) },
};

/**
 * Apply a cut to whatever is drawn next, or with null draw levels whole again.
 * @param {Cut | null} cut
 */
export function applyCut(cut) {
  uniforms.cutHeights.value.set(cut?.heights ?? [NEVER, NEVER, NEVER]);
  if (!cut) return;
  uniforms.cutPlane.value.set(cut.plane);
  uniforms.cutHeads.value.fill(0).set(cut.heads.flatMap((head) => [...head, OPENING]));
}

const DECLARATIONS = `
uniform vec3 cutHeights;
uniform vec3 cutPlane;
uniform vec4 cutHeads[${MOST_HEADS}];
varying vec4 cutPoint;

bool isCut(vec3 point, float flatness) {
  if (point.y < cutHeights.x) return false;
  if (point.y > (flatness > 0.3 ? cutHeights.y : cutHeights.z)) return true;
  if (dot(point.xz, cutPlane.xy) > cutPlane.z) return true;
  for (int n = 0; n < ${MOST_HEADS}; n++) {
    if (cutHeads[n].w == 0.0) break;
    vec3 sight = cutHeads[n].xyz - cameraPosition;
    float along = dot(point - cameraPosition, sight) / dot(sight, sight);
    bool isInFront = (1.0 - along) * length(sight) > 0.25;
    if (isInFront && distance(point, cameraPosition + along * sight) < along * cutHeads[n].w)
      return true;
  }
  return false;
}
`;
// A surface with no material is one plain grey, so a faint metre grid shows its shape and distance.
const GRID = `
#ifdef HAS_GRID
  vec3 offLine = abs(fract(cutPoint.xyz + 0.5) - 0.5);
  float range = distance(cutPoint.xyz, cameraPosition);
  float toLine = cutPoint.w > 0.7 ? min(offLine.x, offLine.z) : offLine.y;
  float line = 1.0 - smoothstep(0.004, 0.008 + 0.0015 * range, toLine);
  diffuseColor.rgb *= 1.0 - 0.13 * line * (1.0 - smoothstep(15.0, 45.0, range));
#endif
`;
const PLACING = `
cutPoint.xyz = (modelMatrix * vec4(position, 1.0)).xyz;
cutPoint.w = abs(normal.y);
`;

/** @param {{uniforms: object, vertexShader: string, fragmentShader: string}} shader */
function addCut(shader) {
  const main = "void main() {";
  Object.assign(shader.uniforms, uniforms);
  shader.vertexShader = shader.vertexShader.replace(
    main,
    `varying vec4 cutPoint;\n${main}${PLACING}`,
  );
  shader.fragmentShader = shader.fragmentShader
    .replace(main, `${DECLARATIONS}${main}\nif (isCut(cutPoint.xyz, cutPoint.w)) discard;`)
    .replace("#include <color_fragment>", `$&${GRID}`);
}

/**
 * Make a material obey `applyCut`. It is cheap to call again for the same material.
 * @param {ThreeObject} material
 */
export function makeCuttable(material) {
  if (material.onBeforeCompile === addCut) return;
  material.onBeforeCompile = addCut;
  if (material.name === "no material") material.defines = { HAS_GRID: "" };
  // Unlike `needsUpdate`, this reaches every renderer that has compiled the material.
  material.dispose();
}
