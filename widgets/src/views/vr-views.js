// Shows what the person and the character see, on two screens in VR.

import { CHARACTER } from "../playback/motion.js";
import { viewTitle } from "../scene/insets.js";
import { HeadFollower } from "../xr/follower.js";
import { COLOURS, Panel } from "../xr/panel.js";

/** @import { RecordingScene } from "../scene/recording-scene.js" */
/** @import { Headset } from "../xr/headset.js" */

const [WIDTH, HEIGHT, METRES] = [512, 342, 0.5];

/** The two screens, which float to the wearer's left and right and are switched on separately. */
export class ViewScreens {
  #frames = 0;

  /** @param {Headset} headset */
  constructor(headset) {
    const { shapes, stereo, signal } = (this.headset = headset);
    this.camera = new shapes.three.Camera(62, WIDTH / HEIGHT, 0.08, 100);
    this.follower = new HeadFollower(headset, 0.6);
    this.screens = [-1, 1].map((side) => {
      const panel = new Panel(headset, [512, 512], METRES);
      const target = new stereo.constructors.Target(WIDTH, HEIGHT);
      const size = [METRES - 16 * panel.scale, (HEIGHT - 10) * panel.scale];
      const picture = shapes.screen(panel.root, target.texture, size);
      picture.position.fromArray(panel.offsetOf(256, 56 + (HEIGHT - 10) / 2));
      Object.assign(picture.material, { depthTest: false, alphaTest: 0 });
      picture.renderOrder = -0.5;
      signal.addEventListener("abort", () => target.dispose());
      return { on: false, fresh: false, panel, target, picture, offset: [0.5 * side, 0.42, -1.1] };
    });
  }

  /**
   * Switch one screen on or off.
   * @param {number} side 0 for the person's view, and 1 for the character's.
   */
  toggle(side) {
    if (!this.screens.some(({ on }) => on)) this.follower.reset();
    Object.assign(this.screens[side], { on: !this.screens[side].on, fresh: true });
  }

  /**
   * Redraw the two screens that show what the person and the character see. The screens take
   * turns, one in each frame, because each costs as much as drawing one eye.
   * @param {RecordingScene | null} recordingScene
   * @param {string} person
   * @param {number} time The playhead, in seconds.
   * @param {number} seconds The time since the last frame.
   */
  show(recordingScene, person, time, seconds) {
    const { renderer, scene } = this.headset.stereo;
    this.follower.update(seconds);
    this.#frames += 1;
    [person, CHARACTER].forEach((actor, side) => {
      const { on, fresh, panel, target, picture, offset } = this.screens[side];
      panel.setPose(on && recordingScene ? this.follower.at(offset) : null);
      if (!on || !recordingScene || (!fresh && this.#frames % 2 !== side)) return;
      this.screens[side].fresh = false;
      const draw = () => renderer.render(scene, this.camera, target, true);
      picture.visible = recordingScene.lookThrough(actor, time, this.camera, draw);
      const title = viewTitle(actor, picture.visible);
      panel.paint(title, () => {
        panel.fill([0, 0, 512, 54 + HEIGHT], COLOURS.paper);
        panel.write(title, [14, 4, 484, 48], 34, { bold: true });
      });
    });
  }
}
