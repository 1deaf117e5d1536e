// The example's room, with its lights, camera and renderer.

import * as THREE from "three";

export const CHARACTER_PLACE = new THREE.Vector3(0, 0, -2);
export const PICTURE_PLACE = new THREE.Vector3(-3.2, 1.55, -1.4);
const BACKGROUND = 0x20242e;
const [COOL, WARM] = [new THREE.Color(0x3d6a96), new THREE.Color(0xf0a830)];
const [FOG_START, FOG_END] = [7, 15];
const FLASH_SECONDS = 1.2;

/**
 * @param {THREE.Object3D} parent
 * @param {THREE.BufferGeometry} geometry
 * @param {number} color
 * @param {[x: number, y: number, z: number]} position
 * @returns {THREE.Mesh} A matt shape with shadows, which has been added to `parent`.
 */
export function addShape(parent, geometry, color, position) {
  const mesh = new THREE.Mesh(geometry, new THREE.MeshStandardMaterial({ color, roughness: 0.8 }));
  mesh.position.set(...position);
  mesh.castShadow = mesh.receiveShadow = true;
  parent.add(mesh);
  return mesh;
}

/** A gallery, with a ring round the character that shows the probability and each detection. */
export class Room {
  scene = new THREE.Scene();
  /** The walls and the furniture. */
  gallery = new THREE.Group();
  /** Without the gallery, the camera steps back to show this many metres round the middle. */
  radiusInView = 0;
  #camera = new THREE.PerspectiveCamera();
  #fog = new THREE.Fog(BACKGROUND, FOG_START, FOG_END);
  #ring = addRing(this.scene);
  #wave = addRing(this.scene);
  #sinceFlash = Infinity;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    const renderer = (this.renderer = new THREE.WebGLRenderer({ canvas, antialias: true }));
    renderer.setPixelRatio(Math.min(devicePixelRatio, 2));
    renderer.shadowMap.enabled = true;
    this.scene.background = new THREE.Color(BACKGROUND);
    this.scene.fog = this.#fog;
    addLights(this.scene);
    addShape(this.scene, new THREE.BoxGeometry(40, 0.1, 40), 0x6b5d52, [0, -0.05, 0]);
    addFurniture(this.gallery);
    this.scene.add(this.gallery);
    new ResizeObserver(() => {
      if (!this.isInHeadset) renderer.setSize(canvas.clientWidth, canvas.clientHeight, false);
    }).observe(canvas);
    // The three.js with which the workbench opens this example has no WebXR.
    if (renderer.xr) this.#offerHeadset();
  }

  get isInHeadset() {
    return !!this.renderer.xr?.isPresenting;
  }

  /** @param {THREE.Vector3} place The ring goes on the floor under this. */
  placeRing({ x, z }) {
    for (const ring of [this.#ring, this.#wave]) ring.position.set(x, 0.02, z);
  }

  /** Send a wave out from the ring. */
  flash() {
    this.#sinceFlash = 0;
  }

  /**
   * @param {number} seconds The time since the last frame.
   * @param {number} probability
   * @param {THREE.Object3D | null} head The head from which to look, or null to look on.
   */
  draw(seconds, probability, head) {
    this.#sinceFlash += seconds;
    const spread = Math.min(this.#sinceFlash / FLASH_SECONDS, 1);
    this.#ring.material.color.copy(COOL).lerp(WARM, probability);
    this.#wave.material.opacity = 1 - spread;
    this.#wave.scale.setScalar(1 + 3 * spread);
    const camera = this.#camera;
    if (!this.isInHeadset) this.#placeCamera(head);
    this.renderer.render(this.scene, camera);
  }

  async #offerHeadset() {
    const { xr, domElement } = this.renderer;
    xr.enabled = true;
    for (const grip of [0, 1].map((n) => xr.getControllerGrip(n))) {
      addShape(grip, new THREE.SphereGeometry(0.04), 0x7fb0d0, [0, 0, 0]);
      this.scene.add(grip);
    }
    if (!(await navigator.xr?.isSessionSupported("immersive-vr"))) return;
    const { VRButton } = await import("three/addons/webxr/VRButton.js");
    domElement.after(VRButton.createButton(this.renderer));
  }

  /** @param {THREE.Object3D | null} head */
  #placeCamera(head) {
    const [camera, { width, height }] = [this.#camera, this.renderer.domElement];
    const back = this.gallery.visible ? 0 : 1.3 * this.radiusInView;
    [this.#fog.near, this.#fog.far] = [FOG_START + 2 * back, FOG_END + 2 * back];
    if (head) {
      camera.position.copy(head.position);
      camera.quaternion.copy(head.quaternion);
    } else if (this.gallery.visible) {
      camera.position.set(0.9, 1.95, 3);
      camera.lookAt(-1.1, 1.05, -1.5);
    } else {
      camera.position.set(0, 1.9 + back / 4, 4.4 + back).add(CHARACTER_PLACE);
      camera.lookAt(CHARACTER_PLACE.x, 1, CHARACTER_PLACE.z);
    }
    camera.aspect = width / height;
    camera.fov = head ? 65 : 42;
    camera.zoom = Math.min(camera.aspect / 1.3, 1);
    camera.updateProjectionMatrix();
  }
}

/** @param {THREE.Scene} scene */
function addRing(scene) {
  const material = new THREE.MeshBasicMaterial({ color: WARM, transparent: true });
  const ring = new THREE.Mesh(new THREE.RingGeometry(0.52, 0.58, 64), material);
  ring.rotation.x = -Math.PI / 2;
  scene.add(ring);
  return ring;
}

/** @param {THREE.Scene} scene */
function addLights(scene) {
  const sun = new THREE.DirectionalLight(0xffeedd, 2.2);
  sun.position.set(3, 6, 4);
  sun.castShadow = true;
  sun.shadow.mapSize.setScalar(1024);
  sun.shadow.normalBias = 0.03;
  sun.shadow.radius = 3;
  scene.add(sun, new THREE.HemisphereLight(0xdde6ff, 0x6b605a, 1.8));
}

/** @param {THREE.Object3D} scene */
function addFurniture(scene) {
  const { BoxGeometry, CircleGeometry, CylinderGeometry, IcosahedronGeometry } = THREE;
  addShape(scene, new CylinderGeometry(2.1, 2.1, 0.01, 64), 0x39425a, [-0.3, 0.005, -1.3]);
  addShape(scene, new BoxGeometry(20, 6, 0.1), 0x66749a, [6.7, 3, -4]);
  addShape(scene, new BoxGeometry(0.1, 6, 20), 0x8792b3, [-3.3, 3, 6]);
  const picture = new THREE.Group();
  picture.position.copy(PICTURE_PLACE);
  picture.rotation.y = Math.PI / 2;
  scene.add(picture);
  addShape(picture, new BoxGeometry(1.3, 0.95, 0.05), 0x1c1f26, [0, 0, -0.02]);
  addShape(picture, new BoxGeometry(1.2, 0.85, 0.01), 0xf1e6d2, [0, 0, 0.01]);
  addShape(picture, new CircleGeometry(0.2, 40), 0xe69f00, [0.22, 0.08, 0.018]);
  addShape(picture, new BoxGeometry(1.2, 0.35, 0.01), 0x0072b2, [0, -0.25, 0.02]);
  addShape(scene, new BoxGeometry(1.6, 0.08, 0.45), 0xb08a5e, [-1.6, 0.44, -3.6]);
  for (const x of [-2.25, -0.95]) {
    addShape(scene, new BoxGeometry(0.06, 0.4, 0.4), 0x1c1f26, [x, 0.2, -3.6]);
  }
  addShape(scene, new CylinderGeometry(0.24, 0.18, 0.45, 24), 0xd8d2c6, [0.9, 0.225, -3.4]);
  addShape(scene, new IcosahedronGeometry(0.4), 0x3f8f6b, [0.9, 0.78, -3.4]);
  addShape(scene, new IcosahedronGeometry(0.28), 0x4fa57c, [0.95, 1.25, -3.4]);
}
