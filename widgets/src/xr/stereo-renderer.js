// Draws a scene into an XR session by hand, because this release of three.js has no WebXR support.

import { SKY } from "../controls/palette.js";
import { place } from "../scene/shapes.js";
import { poseOf } from "./controller.js";

/** @import { Rig } from "./rig.js" */
/** @import { Bridge } from "../scene/three-bridge.js" */

/**
 * Renders the scene once for each eye, and then an overlay scene that holds the hands and panels.
 */
export class StereoRenderer {
  /**
   * @param {XRSession} session
   * @param {Bridge} bridge
   */
  constructor(session, bridge) {
    const canvas = document.createElement("canvas");
    const context = canvas.getContext("webgl2", { xrCompatible: true, antialias: true });
    if (!context) throw new Error("This browser has no WebGL 2.");
    this.constructors = bridge.xrConstructors();
    this.scene = bridge.scene;
    this.overlay = new this.constructors.Scene();
    this.overlay.add(bridge.scene.children[0].clone());
    this.camera = new bridge.three.Camera();
    this.renderer = new this.constructors.Renderer({ canvas, context });
    this.renderer.autoClear = false;
    Object.assign(this.renderer.shadowMap, { enabled: true, autoUpdate: false });
    this.renderer.setClearColor(SKY, 1);
    this.layer = new XRWebGLLayer(session, context);
    session.updateRenderState({ baseLayer: this.layer, depthNear: 0.05, depthFar: 200 });
  }

  /** Start a frame. Shadows are computed only in the frame's first render. */
  begin() {
    // Binding the framebuffer directly would be undone by the next drawing of shadows.
    this.renderer.setFramebuffer(this.layer.framebuffer);
    this.renderer.shadowMap.needsUpdate = true;
  }

  /**
   * Render the scene and the overlay for each eye.
   * @param {XRViewerPose} viewer
   * @param {Rig} rig
   */
  draw(viewer, rig) {
    const { renderer, camera } = this;
    renderer.setRenderTarget(null);
    renderer.setScissorTest(true);
    for (const view of viewer.views) {
      const { x = 0, y = 0, width = 0, height = 0 } = this.layer.getViewport(view) ?? {};
      if (!width) continue;
      // three.js counts from the top of the size that it believes the canvas to have.
      const top = renderer.getSize().height - y - height;
      renderer.setViewport(x, top, width, height);
      renderer.setScissor(x, top, width, height);
      place(camera, rig.inRoom(poseOf(view.transform)));
      camera.projectionMatrix.fromArray(view.projectionMatrix);
      renderer.render(this.scene, camera, undefined, true);
      renderer.render(this.overlay, camera);
    }
    renderer.setScissorTest(false);
  }

  dispose() {
    this.renderer.dispose();
    this.renderer.getContext().getExtension("WEBGL_lose_context")?.loseContext();
  }
}
