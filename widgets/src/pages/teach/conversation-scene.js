// She and her partner, acting out the steps of a conversation.

import { Actor, ease, stride, STRIDE_SECONDS } from "../../scene/actor.js";
import { Figure, HER_LOOK, HIS_LOOK } from "../../scene/figure.js";

/** @import { Repertoire } from "../../scene/actor.js" */
/** @import { StepClock, Step } from "./step-clock.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { ActorView } from "../../scene/actor-view.js" */

// As on a stage, both stand a little open to the camera, and turn their heads to each other.
const OPENED = 0.3;
const [HE_FOLLOWS, HE_STARTS] = [0.4, 1.9];

class Duet {
  /** @type {Step | null} */
  #step = null;
  #from = [0, 0];

  /**
   * @param {Shapes} shapes
   * @param {any} parent
   * @param {Repertoire} repertoire
   */
  constructor(shapes, parent, repertoire) {
    this.root = shapes.group(parent);
    this.pair = [HER_LOOK, HIS_LOOK].map((look, n) => {
      const [actor, figure] = [new Actor(repertoire, n), new Figure(shapes, this.root, look)];
      figure.root.rotation.y = (n ? 1 : -1) * (Math.PI / 2 + OPENED);
      return { actor, figure };
    });
  }

  /**
   * @param {Step} step
   * @param {Step | undefined} before
   * @param {boolean} again Whether they first go back to how they stood.
   */
  begin(step, before, again) {
    this.#from = (before ?? step).places;
    this.pair.forEach(({ actor }, n) => {
      if (again && before) actor.adopt(n ? before.his : before.action, true);
      actor.adopt(n ? step.his : step.action);
    });
    this.#step = step;
  }

  /** @param {number} age Of the step, in seconds. */
  pose(age) {
    if (!this.#step) return;
    const { places, speaking } = this.#step;
    const moves = places.map((place, n) => place - this.#from[n]);
    const done = [0, moves[0] ? HE_FOLLOWS : HE_STARTS].map(
      (wait) => (age - wait) / STRIDE_SECONDS,
    );
    // The middle of the two drifts back to the middle of the floor.
    const middle = (this.#from[0] + this.#from[1] + (moves[0] + moves[1]) * ease(age / 3)) / 2;
    this.pair.forEach(({ actor, figure }, n) => {
      const way = n ? -1 : 1;
      const feet = stride(way * moves[n], done[n]);
      figure.root.position.x = this.#from[n] + moves[n] * ease(done[n]) - middle;
      figure.pose(
        ...actor.pose({
          look: [way * OPENED * 0.7, 0],
          eyes: [way * 0.2, 0],
          feet,
          speaking: speaking[n],
        }),
      );
    });
  }
}

/** One pair, or two side by side. */
export class ConversationScene {
  /**
   * @param {ActorView} theatre
   * @param {StepClock} lesson
   * @param {Repertoire[]} repertoires
   */
  constructor(theatre, lesson, repertoires) {
    const { shapes, root } = (this.theatre = theatre);
    const two = repertoires.length > 1;
    this.lesson = lesson;
    this.duets = repertoires.map((repertoire, n) => {
      const duet = new Duet(shapes, root, repertoire);
      const [x, width] = two ? [3.1 * n - 1.55, 3] : [0, 4.2];
      duet.root.position.x = x;
      duet.root.rotation.y = two ? -0.3 - 0.3 * n : -0.3;
      shapes.ground(root, "disc", "#c2ab8d", [width, 0.08, width], [x, -0.04, 0]);
      if (two) theatre.pin(n ? "Right" : "Left", [x, 2.15, 0]);
      return duet;
    });
  }

  /** @param {boolean} again */
  begin(again) {
    const { steps, before } = this.lesson;
    steps?.forEach((step, n) => this.duets[n]?.begin(step, before?.[n], again));
    this.theatre.wake();
  }

  /** @param {number} seconds */
  advance(seconds) {
    for (const { pair } of this.duets)
      for (const { actor } of pair) actor.advance(seconds * this.lesson.speed);
    return this.lesson.advance(seconds);
  }

  pose() {
    for (const duet of this.duets) duet.pose(this.lesson.age);
  }

  aim() {
    const away = this.theatre.distanceFor(this.duets.length > 1 ? 6.3 : 3.7, 2.6, 28);
    this.theatre.look([0, 1 + 0.13 * away, away], [0, 0.95, 0], 3.4, 28);
  }
}
