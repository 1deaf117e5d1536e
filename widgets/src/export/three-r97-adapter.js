// Stands in for "three" in the tab that example-tab.js opens, so that the web example needs no
// internet. That tab has the three.js r97 of pythreejs, and this adds what the example uses of later
// releases. The dashboard itself never imports this file.

/** @type {any} */
const r97 = Reflect.get(globalThis, "THREE");

export const {
  BoxGeometry,
  CircleGeometry,
  Color,
  CylinderGeometry,
  Fog,
  Group,
  IcosahedronGeometry,
  Mesh,
  MeshBasicMaterial,
  Object3D,
  PerspectiveCamera,
  RingGeometry,
  Scene,
  SphereGeometry,
  Vector3,
} = r97;

export const MathUtils = {
  ...r97.Math,
  /** @type {(from: number, to: number, rate: number, seconds: number) => number} */
  damp: (from, to, rate, seconds) => r97.Math.lerp(from, to, 1 - Math.exp(-rate * seconds)),
};

Object3D.prototype.removeFromParent = function () {
  this.parent?.remove(this);
};

/** A cylinder along Y, with a half sphere at each end. */
export class CapsuleGeometry extends r97.LatheGeometry {
  constructor(radius = 1, height = 1, capSegments = 4, radialSegments = 8) {
    const outline = new r97.Path();
    outline.absarc(0, -height / 2, radius, -Math.PI / 2, 0);
    outline.absarc(0, height / 2, radius, 0, Math.PI / 2);
    super(outline.getPoints(capSegments), radialSegments);
  }
}

/** Later releases light in linear colours, and show the result as sRGB. */
export class WebGLRenderer extends r97.WebGLRenderer {
  gammaOutput = true;
  gammaFactor = 2.2;
}

/** Later releases read a colour as sRGB, and make no metal unless they are asked to. */
export class MeshStandardMaterial extends r97.MeshStandardMaterial {
  /** @param {object} parameters */
  constructor(parameters) {
    super({ metalness: 0, ...parameters });
    this.color.convertSRGBToLinear();
  }
}

/** In later releases, this light and the next need π times the intensity to be as bright. */
export class DirectionalLight extends r97.DirectionalLight {
  constructor(colour = 0xffffff, intensity = 1) {
    super(colour, intensity / Math.PI);
  }
}

export class HemisphereLight extends r97.HemisphereLight {
  constructor(sky = 0xffffff, ground = 0xffffff, intensity = 1) {
    super(sky, ground, intensity / Math.PI);
  }
}
