// The only module that touches pythreejs's internals, which is why its version is pinned.
// Objects are moved on `.obj`, never through a model's `set`: that would message the kernel.

import { lookUp } from "../kernel/widget-models.js";

/** @import { Reference, WidgetModel } from "../kernel/contract.js" */

/**
 * The model of any view whose trait `T` holds a `Viewport`.
 * @template {string} [T="_viewport"]
 * @typedef {{get(trait: NoInfer<T>): Reference<"Viewport">} & Pick<WidgetModel<"View">, "widget_manager">} HasViewport
 */

/**
 * Any object or class of three.js. pythreejs bundles an old release, which has no type declarations.
 * @typedef {any} ThreeObject
 */

/**
 * three.js's constructors, under the short names that Python's `Viewport` gives them.
 * @typedef {Record<"Box" | "Sphere" | "Cylinder" | "Plane" | "Ring" | "Lit" | "Ground" | "Flat" | "Depth" | "DataTexture" | "Mesh" | "Group" | "Camera" | "Vector", ThreeObject>} Three
 */

/**
 * Direct access to the three.js objects behind one pythreejs view.
 * @typedef {object} Bridge
 * @property {Three} three
 * @property {(reference: string) => Promise<ThreeObject>} objectOf Return the object of any pythreejs widget on the page.
 * @property {() => Record<"Renderer" | "Scene" | "Target" | "Texture", ThreeObject>} xrConstructors Return the further constructors that VR needs.
 * @property {ThreeObject} scene
 * @property {ThreeObject} root The group to which a view adds its objects.
 * @property {ThreeObject} level The group that holds the user's level, if there is one.
 * @property {ThreeObject} camera
 * @property {ThreeObject} controls
 * @property {ThreeObject} sun
 * @property {HTMLElement} element
 * @property {() => void} redraw
 * @property {() => HTMLCanvasElement} drawNow Draw at once, and return the canvas, which holds the picture until the next frame.
 * @property {(width: number, height: number) => void} resize
 * @property {(when: "beforeRender" | "afterRender", call: (scene: ThreeObject, renderer: ThreeObject) => void) => void} on
 */

/**
 * Return the three.js object of a pythreejs widget, once it has been built.
 * @param {{widget_manager: any}} model Any model on the same page.
 * @param {string} reference
 * @returns {Promise<ThreeObject>}
 */
async function threeObject(model, reference) {
  const found = await lookUp(model, reference);
  await found.initPromise;
  return found.obj;
}

/**
 * Create a pythreejs view, and return access to its three.js objects. The view is removed when
 * `signal` aborts.
 * @template {string} T
 * @param {HasViewport<T>} owner
 * @param {T} trait The trait of `owner` that holds the `Viewport`.
 * @param {AbortSignal} signal
 * @returns {Promise<Bridge>}
 */
export async function openBridge(owner, trait, signal) {
  /** @type {WidgetModel<"Viewport">} */
  const viewport = await lookUp(owner, owner.get(trait));
  /** @param {string} reference */
  const ready = async (reference) => {
    const model = await lookUp(viewport, reference);
    await model.initPromise;
    return model;
  };
  const [renderer, root, level, sun] = await Promise.all(
    [
      viewport.get("renderer"),
      viewport.get("figures"),
      viewport.get("level"),
      viewport.get("sun"),
    ].map(ready),
  );
  const [scene, camera, [controls]] = ["scene", "camera", "controls"].map((t) => renderer.get(t));
  await Promise.all([camera.initPromise, controls.initPromise]);

  /** @type {ThreeObject} */
  const three = {
    Group: root.obj.constructor,
    Camera: camera.obj.constructor,
    Vector: root.obj.position.constructor,
  };
  for (const [name, reference] of Object.entries(viewport.get("samples"))) {
    three[name] = (await threeObject(viewport, reference)).constructor;
  }

  const view = await viewport.widget_manager.create_view(renderer);
  signal.addEventListener("abort", () => view.remove());
  // It would otherwise write to the console in every frame, which takes longer than posing does.
  view.debug = () => {};
  /** @type {Bridge["on"]} */
  function on(when, call) {
    /** @type {(drawn: ThreeObject, by: ThreeObject) => void} */
    const listener = (drawn, by) => {
      if (by === view.renderer) call(drawn, by);
    };
    scene.on(when, listener);
    signal.addEventListener("abort", () => scene.off(when, listener));
  }
  // pythreejs misspells this setting, and without it transparent things are drawn in any order.
  on("beforeRender", (_, by) => (by.sortObjects = true));
  return {
    three,
    objectOf: (reference) => threeObject(viewport, reference),
    xrConstructors() {
      // pythreejs has no render targets, but a light that has cast a shadow holds one.
      const renderer = view.renderer ?? view.acquireRenderer() ?? view.renderer;
      if (!sun.obj.shadow.map) renderer.render(scene.obj, camera.obj);
      const { constructor: Target, texture } = sun.obj.shadow.map;
      const [Renderer, Scene, Texture] = [renderer, scene.obj, texture].map((o) => o.constructor);
      return { Renderer, Scene, Target, Texture };
    },
    scene: scene.obj,
    root: root.obj,
    level: level.obj,
    camera: camera.obj,
    controls: controls.obj,
    sun: sun.obj,
    element: view.el,
    redraw: () => signal.aborted || view.tick(),
    drawNow() {
      view.renderScene();
      return view.renderer.domElement;
    },
    resize(width, height) {
      // The attributes are set directly, so that neither the kernel nor other views hear of it.
      Object.assign(renderer.attributes, { _width: width, _height: height });
      view.updateSize();
      camera.obj.aspect = width / height;
      camera.obj.updateProjectionMatrix();
      view.tick();
    },
    on,
  };
}
