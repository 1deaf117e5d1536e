// The 3D scene of the Teach page: the character and its partner act out the steps of a
// conversation.

import { ease, stride, STRIDE_SECONDS } from "../../scene/actor.js";
import { CHARACTER_APPEARANCE, PARTNER_APPEARANCE } from "../../scene/figure.js";
import { characterBody, disposeBody, PosedBody } from "./bodies.js";

/** @import { Step } from "../../kernel/messages.js" */
/** @import { ActorView } from "../../scene/actor-view.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { ThreeObject } from "../../scene/three-bridge.js" */
/** @import { Avatars } from "../../world/avatars.js" */
/** @import { Behaviours } from "./bodies.js" */
/** @import { StepClock } from "./step-clock.js" */

// Both are turned towards the camera by this many radians, and turn their heads to each other.
const CAMERA_TURN = 0.3;
// The seconds until the partner steps, if the character has stepped and if it has not.
const [PARTNER_FOLLOWS, PARTNER_STARTS] = [0.4, 1.9];
// They stand this many metres apart until the first step arrives.
const FIRST_DISTANCE = 1.5;

/** The character and its partner, in that order. */
class Conversation {
  /** @type {Step | null} */
  #step = null;
  #from = [0, 0];

  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Avatars} avatars
   * @param {Behaviours} behaviours
   */
  constructor(shapes, parent, avatars, behaviours) {
    this.root = shapes.group(parent);
    const character = avatars.figureFor("character", shapes, this.root, CHARACTER_APPEARANCE);
    const partner = avatars.figureFor("partner", shapes, this.root, PARTNER_APPEARANCE);
    this.pair = [
      characterBody(character, behaviours),
      new PosedBody(partner, behaviours.repertoire, 1),
    ];
    this.pair.forEach(({ figure }, n) => {
      figure.root.rotation.y = (n ? 1 : -1) * (Math.PI / 2 + CAMERA_TURN);
      figure.root.position.x = ((n ? 1 : -1) * FIRST_DISTANCE) / 2;
    });
  }

  /**
   * Start acting out `step`, from the positions of the step `before` it.
   * @param {Step} step
   * @param {Step | undefined} before
   * @param {boolean} again Whether they first jump back to the poses of the step before.
   */
  begin(step, before, again) {
    this.#from = (before ?? step).places;
    this.pair.forEach((body, n) => {
      if (again) body.perform(n ? (before ?? step).his : (before ?? step).action, true);
      body.perform(n ? step.his : step.action);
    });
    this.#step = step;
  }

  /**
   * Pose both figures.
   * @param {number} age The seconds since the step began.
   */
  pose(age) {
    if (!this.#step) return this.pair.forEach((body) => body.pose());
    const { places, speaking } = this.#step;
    const moves = places.map((place, n) => place - this.#from[n]);
    const progress = [0, moves[0] ? PARTNER_FOLLOWS : PARTNER_STARTS].map(
      (wait) => (age - wait) / STRIDE_SECONDS,
    );
    // The point between the two drifts back to the centre, so that they never leave the view.
    const middle = (this.#from[0] + this.#from[1] + (moves[0] + moves[1]) * ease(age / 3)) / 2;
    this.pair.forEach((body, n) => {
      const direction = n ? -1 : 1;
      const feet = stride(direction * moves[n], progress[n]);
      body.figure.root.position.x = this.#from[n] + moves[n] * ease(progress[n]) - middle;
      const [look, eyes] = [direction * CAMERA_TURN * 0.7, direction * 0.2];
      body.pose({ look: [look, 0], eyes: [eyes, 0], feet, speaking: speaking[n] });
    });
  }
}

/** One conversation, or two side by side, for an `ActorView` to draw. */
export class ConversationScene {
  /**
   * @param {ActorView} actorView
   * @param {StepClock} clock
   * @param {Avatars} avatars
   * @param {Behaviours[]} behaviours
   */
  constructor(actorView, clock, avatars, behaviours) {
    const { shapes, root } = (this.actorView = actorView);
    const two = behaviours.length > 1;
    this.clock = clock;
    this.conversations = behaviours.map((own, n) => {
      const conversation = new Conversation(shapes, root, avatars, own);
      const [x, width] = two ? [3.1 * n - 1.55, 3] : [0, 4.2];
      conversation.root.position.x = x;
      conversation.root.rotation.y = two ? -0.3 - 0.3 * n : -0.3;
      shapes.ground(root, "disc", "#c2ab8d", [width, 0.08, width], [x, -0.04, 0]);
      if (two) actorView.addLabel(n ? "Right" : "Left", [x, 2.15, 0]);
      return conversation;
    });
  }

  /**
   * Start acting out the clock's current step. `again` is true if it is being replayed.
   * @param {boolean} again
   */
  begin(again) {
    const { steps, before } = this.clock;
    steps?.forEach((step, n) => this.conversations[n]?.begin(step, before?.[n], again));
    this.actorView.animate();
  }

  /**
   * Advance the actors and the clock, and return whether anything is still moving.
   * @param {number} seconds
   */
  advance(seconds) {
    for (const { pair } of this.conversations)
      for (const body of pair) body.advance(seconds * this.clock.speed);
    return this.clock.advance(seconds);
  }

  /** Pose every figure for the clock's time. */
  pose() {
    for (const conversation of this.conversations) conversation.pose(this.clock.age);
  }

  /** Place the camera so that every figure is in view. */
  aim() {
    const cameraDistance = this.actorView.distanceFor(
      this.conversations.length > 1 ? 6.3 : 3.7,
      2.6,
      28,
    );
    this.actorView.setCamera([0, 1 + 0.13 * cameraDistance, cameraDistance], [0, 0.95, 0], 3.4, 28);
  }

  /** Free the figures. */
  dispose() {
    for (const { pair } of this.conversations) pair.forEach(disposeBody);
  }
}
