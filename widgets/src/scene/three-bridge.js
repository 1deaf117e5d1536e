// The only module that touches pythreejs's internals, which is why its version is pinned.
// Objects are moved on `.obj`, never through a model's `set`: that would message the kernel.

import { lookUp } from "../kernel/widget-models.js";

/**
 * three.js's constructors, under short names.
 * @typedef {Record<"Box" | "Sphere" | "Cylinder" | "Plane" | "Ring" | "Lit" | "Ground" | "Flat" | "Depth" | "Mesh" | "Group" | "Camera" | "Vector" | "Quaternion", any>} Three
 */

/**
 * @typedef {object} Bridge
 * @property {Three} three
 * @property {() => Record<"Renderer" | "Scene" | "Target" | "Texture", any>} moreKinds What a headset needs too.
 * @property {any} scene
 * @property {any} cast The group that the replay fills.
 * @property {any} camera
 * @property {any} controls
 * @property {any} sun
 * @property {HTMLElement} element
 * @property {() => void} redraw
 * @property {(width: number, height: number) => void} resize
 * @property {(when: "beforeRender" | "afterRender", call: (scene: any, renderer: any) => void) => void} on
 */

/**
 * @param {any} stage The model of Python's `Stage`.
 * @param {AbortSignal} signal
 * @returns {Promise<Bridge>}
 */
export async function openBridge(stage, signal) {
  /** @param {string} reference */
  const ready = async (reference) => {
    const model = await lookUp(stage, reference);
    await model.initPromise;
    return model;
  };
  const [renderer, cast, sun] = await Promise.all(
    ["renderer", "cast", "sun"].map((t) => ready(stage.get(t))),
  );
  const [scene, camera, [controls]] = ["scene", "camera", "controls"].map((t) => renderer.get(t));
  await Promise.all([camera.initPromise, controls.initPromise]);

  /** @type {any} */
  const three = {
    Group: cast.obj.constructor,
    Camera: camera.obj.constructor,
    Vector: cast.obj.position.constructor,
    Quaternion: cast.obj.quaternion.constructor,
  };
  for (const [name, reference] of Object.entries(stage.get("samples"))) {
    three[name] = (await ready(reference)).obj.constructor;
  }

  const view = await stage.widget_manager.create_view(renderer);
  signal.addEventListener("abort", () => view.remove());
  return {
    three,
    moreKinds() {
      // pythreejs has no render targets, but a light that has cast a shadow holds one.
      const renderer = view.renderer ?? view.acquireRenderer() ?? view.renderer;
      if (!sun.obj.shadow.map) renderer.render(scene.obj, camera.obj);
      const { constructor: Target, texture } = sun.obj.shadow.map;
      return {
        Renderer: renderer.constructor,
        Scene: scene.obj.constructor,
        Target,
        Texture: texture.constructor,
      };
    },
    scene: scene.obj,
    cast: cast.obj,
    camera: camera.obj,
    controls: controls.obj,
    sun: sun.obj,
    element: view.el,
    redraw: () => signal.aborted || view.tick(),
    resize(width, height) {
      // Silently, and on this view alone: the size is nobody else's business.
      Object.assign(renderer.attributes, { _width: width, _height: height });
      view.updateSize();
      camera.obj.aspect = width / height;
      camera.obj.updateProjectionMatrix();
      view.tick();
    },
    on(when, call) {
      /** @type {(drawn: any, by: any) => void} */
      const listener = (drawn, by) => {
        if (by === view.renderer) call(drawn, by);
      };
      scene.on(when, listener);
      signal.addEventListener("abort", () => scene.off(when, listener));
    },
  };
}
