// Runs a WebXR session: in each frame it reads the head and the hands, and draws the scene.

import { Emitter } from "../kernel/emitter.js";
import { buildHand, SELECTED_COLOUR } from "../scene/person.js";
import { place, Shapes } from "../scene/shapes.js";
import { yawOf } from "../scene/vectors.js";
import { Controller, poseOf } from "./controller.js";
import { Locomotion } from "./locomotion.js";
import { Pointer } from "./pointer.js";
import { Rig } from "./rig.js";
import { StereoRenderer } from "./stereo-renderer.js";

/** @import { Transform } from "../scene/skeleton.js" */
/** @import { Bridge } from "../scene/three-bridge.js" */
/** @import { Panel } from "./panel.js" */

const LONGEST_FRAME = 0.25;

/**
 * A VR session. Its `signal` aborts when the session ends.
 *
 * Events: "frame" before each drawing, with the time and the seconds since the last frame; "jump"
 * with the reason when the poses change abruptly; "menu" when the headset's own menu takes the
 * controllers; and "away" when the headset is taken off or the session ends.
 * @extends {Emitter<"frame" | "jump" | "menu" | "away">}
 */
export class Headset extends Emitter {
  /** @type {Headset | null} The session under way. A page can have only one. */
  static current = null;
  rig = new Rig();
  left = new Controller("left");
  right = new Controller("right");
  /** @type {Transform} The head's pose in the room's axes. */
  head = { position: [0, 1.6, 0], rotation: [0, 0, 0, 1] };
  /** The head's pose in the headset's tracking space. */
  local = this.head;
  tracked = false;
  /** @type {Panel[]} */
  panels = [];
  /** @type {[number[], number] | null} */
  #placing = null;
  #last = 0;

  /**
   * Start a VR session. The browser allows this only in response to a click.
   * @param {Bridge} bridge
   */
  static async enter(bridge) {
    const xr = /** @type {XRSystem} */ (navigator.xr);
    const session = await xr.requestSession("immersive-vr", { requiredFeatures: ["local-floor"] });
    try {
      return new Headset(session, await session.requestReferenceSpace("local-floor"), bridge);
    } catch (error) {
      session.end().catch(() => {});
      throw error;
    }
  }

  /**
   * @param {XRSession} session
   * @param {XRReferenceSpace} space
   * @param {Bridge} bridge
   */
  constructor(session, space, bridge) {
    super();
    const ending = new AbortController();
    this.session = session;
    this.space = space;
    this.signal = ending.signal;
    this.stereo = new StereoRenderer(session, bridge);
    this.overlay = this.stereo.overlay;
    // The overlay has its own materials, since a material that two scenes share is set up again for
    // the lights of each.
    this.shapes = new Shapes(bridge.three);
    this.hands = [-1, 1].map((side) => buildHand(this.shapes, this.overlay, SELECTED_COLOUR, side));
    this.locomotion = new Locomotion(this);
    this.pointers = [this.left, this.right].map((hand) => new Pointer(this, hand));
    space.addEventListener("reset", () => {
      // The headset's own origin has moved, but the person is where they were in the room.
      this.#placing ??= [this.head.position, yawOf(this.head.rotation)];
      this.emit("jump", "recentred");
    });
    session.addEventListener("visibilitychange", () => {
      if (session.visibilityState === "hidden") this.emit("away");
      if (session.visibilityState === "visible-blurred") this.emit("menu");
    });
    session.addEventListener("end", () => {
      Headset.current = null;
      this.emit("away");
      ending.abort();
      this.shapes.dispose();
      this.stereo.dispose();
    });
    Headset.current = this;
    session.requestAnimationFrame(this.#frame);
  }

  /**
   * Put the wearer at a point in the room, facing `yaw`. This takes effect in the next frame, when
   * the head's pose is known.
   * @param {number[]} point
   * @param {number} yaw
   */
  standAt(point, yaw) {
    this.#placing = [point, yaw];
  }

  leave() {
    this.session.end().catch(() => {});
  }

  /** @type {XRFrameRequestCallback} */
  #frame = (milliseconds, frame) => {
    if (this.signal.aborted) return;
    this.session.requestAnimationFrame(this.#frame);
    const time = milliseconds / 1000;
    const seconds = Math.min(time - this.#last, LONGEST_FRAME);
    const [viewer, hands] = [frame.getViewerPose(this.space), [this.left, this.right]];
    this.#last = time;
    this.tracked = !!viewer && !viewer.emulatedPosition;
    for (const hand of hands) hand.read(frame, this.space);
    if (viewer) {
      this.local = poseOf(viewer.transform);
      if (this.#placing) this.rig.stand(this.local, ...this.#placing);
      this.#placing = null;
      this.locomotion.update(this.local, seconds);
    }
    this.head = this.rig.inRoom(this.local);
    hands.forEach((hand, side) => {
      hand.pose = hand.local && this.rig.inRoom(hand.local);
      place(this.hands[side], hand.pose);
    });
    this.stereo.begin();
    this.emit("frame", time, seconds);
    for (const pointer of this.pointers) pointer.update();
    if (this.signal.aborted) return;
    if (viewer) this.stereo.draw(viewer, this.rig);
  };
}
