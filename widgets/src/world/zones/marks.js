// Builds the flat, unlit marks that zones, trails and heatmaps are drawn with.

/** @import { Three, ThreeObject } from "../../scene/three-bridge.js" */

const [FRONT_SIDE, DOUBLE_SIDE, VERTEX_COLOURS] = [0, 2, 2];

/**
 * Patch the shaders so that each vertex has an opacity, and is drawn 6 cm nearer the camera at the
 * same place in the picture. A mark then shows on the floor that it lies on, and on a rug.
 * @param {{vertexShader: string, fragmentShader: string}} shader
 */
function drawAsMark(shader) {
  const projecting = "#include <project_vertex>";
  const nearer = "mvPosition.xyz * max(1.0 - 0.06 / length(mvPosition.xyz), 0.5)";
  const placing = `${projecting}\ngl_Position = projectionMatrix * vec4(${nearer}, 1.0);`;
  const vertex = shader.vertexShader.replace(projecting, `${placing}\nvAlpha = alpha;`);
  const fragment = shader.fragmentShader.replace(/}\s*$/, "gl_FragColor.a *= vAlpha;\n}");
  shader.vertexShader = `attribute float alpha;\nvarying float vAlpha;\n${vertex}`;
  shader.fragmentShader = `varying float vAlpha;\n${fragment}`;
}

/** Collects coloured triangles for one mesh. */
export class Triangles {
  /** @type {number[]} */
  positions = [];
  /** @type {number[]} */
  colours = [];
  /** @type {number[]} */
  alphas = [];

  /**
   * Add a convex polygon, whose corners run anticlockwise as seen from its front.
   * @param {number[][]} corners
   * @param {number[]} colour Red, green and blue, from 0 to 1.
   * @param {number} [alpha]
   */
  polygon(corners, colour, alpha = 1) {
    for (let n = 2; n < corners.length; n++) {
      this.positions.push(...corners[0], ...corners[n - 1], ...corners[n]);
      this.colours.push(...colour, ...colour, ...colour);
      this.alphas.push(alpha, alpha, alpha);
    }
  }

  /**
   * Add a level strip between two points, each an x and a z.
   * @param {ArrayLike<number>} from
   * @param {ArrayLike<number>} to
   * @param {number} y
   * @param {number} width
   * @param {number[]} colour
   */
  strip(from, to, y, width, colour) {
    const [x, z] = [to[0] - from[0], to[1] - from[1]];
    const [sideX, sideZ] = [z, -x].map((part) => (part * width) / 2 / (Math.hypot(x, z) || 1));
    /** @type {(end: ArrayLike<number>, side: number) => number[]} */
    const corner = (end, side) => [end[0] + side * sideX, y, end[1] + side * sideZ];
    this.polygon([corner(from, -1), corner(to, -1), corner(to, 1), corner(from, 1)], colour);
  }

  /**
   * Add an upright rectangle between two points, each an x and a z.
   * @param {number[]} from
   * @param {number[]} to
   * @param {number[]} heights
   * @param {number[]} colour
   */
  wall([x, z], [toX, toZ], [bottom, top], colour) {
    const lower = [x, bottom, z, toX, bottom, toZ];
    this.polygon([lower.slice(0, 3), lower.slice(3), [toX, top, toZ], [x, top, z]], colour);
  }
}

/**
 * A mesh of see-through marks, whose triangles can be replaced. pythreejs's renderer sorts nothing,
 * so marks that are added later are drawn over earlier ones.
 */
export class Marks {
  /**
   * @param {Three} three
   * @param {ThreeObject} parent
   * @param {AbortSignal} signal The mesh is freed when it aborts.
   * @param {{isOneSided?: boolean, isExact?: boolean}} [options] An exact mark is not drawn nearer.
   */
  constructor(three, parent, signal, { isOneSided = false, isExact = false } = {}) {
    const side = isOneSided ? FRONT_SIDE : DOUBLE_SIDE;
    const options = { side, vertexColors: VERTEX_COLOURS, transparent: true, depthWrite: false };
    const [geometry, material] = [new three.Plane(1, 1), new three.Flat(options)];
    if (!isExact) material.onBeforeCompile = drawAsMark;
    geometry.setIndex(null);
    for (const unused of ["normal", "uv"]) geometry.removeAttribute(unused);
    this.mesh = new three.Mesh(geometry, material);
    Object.assign(this.mesh, { visible: false, frustumCulled: false });
    parent.add(this.mesh);
    signal.addEventListener("abort", () => {
      parent.remove(this.mesh);
      geometry.dispose();
      material.dispose();
    });
  }

  /**
   * Draw these triangles in place of the last.
   * @param {Triangles} triangles
   * @param {number} opacity
   */
  show({ positions, colours, alphas }, opacity) {
    const { geometry, material } = this.mesh;
    const Attribute = geometry.attributes.position.constructor;
    geometry.dispose();
    geometry.addAttribute("position", new Attribute(positions, 3));
    geometry.addAttribute("color", new Attribute(colours, 3));
    geometry.addAttribute("alpha", new Attribute(alphas, 1));
    material.opacity = opacity;
    this.mesh.visible = positions.length > 0;
  }
}
