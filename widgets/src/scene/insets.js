// Draws what the person and the character see, in small insets on the replay's own canvas. A
// renderer for each inset would compile every shader again, and a page may have only eight.

import { make, setText } from "../controls/dom.js";
import { SKY } from "../controls/palette.js";
import { CHARACTER } from "../playback/motion.js";

/** @import { RecordingScene } from "./recording-scene.js" */
/** @import { Three, ThreeObject } from "./three-bridge.js" */

/**
 * Return the caption for the view through an actor's eyes.
 * @param {string} actor
 * @param {boolean} tracked
 */
export function viewTitle(actor, tracked) {
  const title =
    actor === CHARACTER ? "Character's view" : `${actor === "user" ? "User" : actor}'s view`;
  return tracked ? title : `${title}: not tracked`;
}

/** The two insets: their frames, their captions and the camera that draws them. */
export class Insets {
  /** @param {Three} three */
  constructor(three) {
    this.camera = new three.Camera(62, 1.5, 0.08, 100);
    this.frames = [0, 1].map(() => make("div", "wb-inset", make("span")));
    this.element = make("div", "wb-insets", ...this.frames);
  }

  /**
   * Draw both insets over the main picture, which must have just been rendered.
   * @param {ThreeObject} scene
   * @param {ThreeObject} renderer
   * @param {RecordingScene} recordingScene
   * @param {string} person
   * @param {number} time
   */
  draw(scene, renderer, recordingScene, person, time) {
    const canvas = renderer.domElement.getBoundingClientRect();
    renderer.shadowMap.autoUpdate = false;
    renderer.setScissorTest(true);
    [CHARACTER, person].forEach((actor, index) => {
      const frame = this.frames[index];
      const { motion, viewers } = recordingScene;
      // A live stream may gain its first rotation after the scene was built.
      const head = motion.pose(motion.trackOf(actor, "head"), time);
      frame.hidden = !viewers.includes(actor) && !head?.rotation;
      const { left, top, width, height } = frame.getBoundingClientRect();
      const tracked = recordingScene.lookThrough(actor, time, this.camera, () => {
        // This release of three.js counts a viewport from the top.
        renderer.setViewport(left - canvas.left, top - canvas.top, width, height);
        renderer.setScissor(left - canvas.left, top - canvas.top, width, height);
        renderer.setClearColor(SKY, 1);
        if (width) renderer.render(scene, this.camera);
      });
      frame.classList.toggle("wb-blank", !tracked);
      setText(frame.children[0], viewTitle(actor, tracked));
    });
    renderer.setClearColor("#000000", 0);
    renderer.setScissorTest(false);
    renderer.setViewport(0, 0, canvas.width, canvas.height);
    renderer.shadowMap.autoUpdate = true;
  }
}
