// The person's view and the character's, drawn into corners of the replay's own canvas. A
// renderer each would compile every shader again, and a page may have only eight.

import { make, say } from "./dom.js";
import { CHARACTER } from "./motion.js";
import { place } from "./shapes.js";

/** @import { Cast } from "./cast.js" */
/** @import { Three } from "./three-bridge.js" */

export class Insets {
  /** @param {Three} three */
  constructor(three) {
    this.camera = new three.Camera(62, 1.5, 0.08, 100);
    this.frames = [0, 1].map(() => make("div", "wb-inset", {}, make("span", "")));
    this.element = make("div", "wb-insets", {}, ...this.frames);
  }

  /**
   * @param {any} scene
   * @param {any} renderer
   * @param {Cast} cast
   * @param {string} person
   * @param {number} time
   */
  draw(scene, renderer, cast, person, time) {
    const canvas = renderer.domElement.getBoundingClientRect();
    const gaze = cast.gaze.visible;
    cast.gaze.visible = renderer.shadowMap.autoUpdate = false;
    renderer.setScissorTest(true);
    [CHARACTER, person].forEach((actor, index) => {
      const [frame, track] = [this.frames[index], cast.motion.trackOf(actor, "head")];
      const pose = cast.motion.pose(track, time);
      const title =
        actor === CHARACTER ? "Her view" : `${actor === "user" ? "User" : actor}'s view`;
      frame.hidden = track === undefined;
      frame.classList.toggle("wb-blank", !pose?.rotation);
      say(frame.children[0], pose?.rotation ? title : `${title}: not tracked`);
      const { left, top, width, height } = frame.getBoundingClientRect();
      const head = cast.headOf(actor);
      if (!pose?.rotation || !width || !head) return;

      place(this.camera, pose);
      cast.room.seenFrom(this.camera.position);
      // This release of three.js counts a viewport from the top.
      renderer.setViewport(left - canvas.left, top - canvas.top, width, height);
      renderer.setScissor(left - canvas.left, top - canvas.top, width, height);
      renderer.setClearColor("#dde3ea", 1);
      head.visible = false;
      renderer.render(scene, this.camera);
      head.visible = true;
    });
    renderer.setClearColor("#000000", 0);
    renderer.setScissorTest(false);
    renderer.setViewport(0, 0, canvas.width, canvas.height);
    renderer.shadowMap.autoUpdate = true;
    cast.gaze.visible = gaze;
  }
}
