// A participant at a desk: the keys walk, the mouse looks, and a hand appears to carry things.

import { allowedStep } from "../../scene/floor.js";
import { add, clamp, distance, from, rotate, turn, within } from "../../scene/vectors.js";

/** @import { ScenarioScene } from "./scenario-scene.js" */
/** @import { Body } from "./study-run.js" */
/** @import { Thing } from "./props.js" */

export const AT_A_DESK = {
  name: "mouse and keyboard",
  controls:
    "W A S D or the arrows walk, and dragging looks. E picks up or puts down what is in the middle. Esc stops a part early.",
};

const [HEIGHT, WALK, TURN, LOOK] = [1.65, 1.3, 1.8, 0.004];
const [REACH, AIM, REACHING] = [1.8, 0.22, 0.3];
const [RESTING, CARRYING] = [
  [0.22, -0.55, -0.15],
  [0.14, -0.2, -0.6],
];
/** @type {Record<string, number[]>} Right, back and anticlockwise, by the key's place. */
const MOVES = {
  KeyW: [0, -1, 0],
  ArrowUp: [0, -1, 0],
  KeyS: [0, 1, 0],
  ArrowDown: [0, 1, 0],
  KeyA: [-1, 0, 0],
  KeyD: [1, 0, 0],
  ArrowLeft: [0, 0, 1],
  ArrowRight: [0, 0, -1],
};

export class FirstPerson {
  position = [0, HEIGHT, 0];
  /** @type {Set<string>} */
  keys = new Set();
  #yaw = 0;
  #pitch = 0;
  #speed = [0, 0, 0];
  #grasped = [0, 0, 0];
  /** @type {{thing: Thing, age: number} | null} */
  #taking = null;

  get head() {
    return { position: this.position, rotation: turn(this.#yaw, this.#pitch) };
  }

  /** @param {ScenarioScene} set */
  enter({ entrance, yaw }) {
    this.position = [entrance[0], HEIGHT, entrance[2]];
    [this.#yaw, this.#pitch, this.#speed, this.#taking] = [yaw, -0.12, [0, 0, 0], null];
  }

  /** @param {string} code */
  static takes(code) {
    return Object.hasOwn(MOVES, code);
  }

  /**
   * @param {number} right In pixels.
   * @param {number} down
   */
  look(right, down) {
    this.#yaw -= LOOK * right;
    this.#pitch = clamp(this.#pitch - LOOK * down, -1.4, 1.4);
  }

  /**
   * What E would do.
   * @param {ScenarioScene} set
   */
  hint(set) {
    const thing = this.#taking?.thing ?? this.#inSight(set);
    return thing ? `E: ${this.#taking ? "put down" : "pick up"} the ${thing.name}` : "";
  }

  /** @param {ScenarioScene} set */
  handle(set) {
    const thing = this.#taking ? null : this.#inSight(set);
    this.#taking = thing ? { thing, age: 0 } : null;
  }

  /**
   * @param {ScenarioScene} set
   * @param {number} seconds
   * @returns {Body}
   */
  step(set, seconds) {
    const moves = [...this.keys].map((key) => MOVES[key]);
    const [right, back, round] = moves.reduce((sum, move) => add(sum, move), [0, 0, 0]);
    const pace = WALK / Math.max(Math.hypot(right, back), 1);
    const wanted = [right * pace, TURN * round, back * pace];
    this.#speed = add(this.#speed, add(wanted, this.#speed, -1), 1 - Math.exp(-10 * seconds));
    this.#yaw += this.#speed[1] * seconds;
    const step = rotate(turn(this.#yaw), add([0, 0, 0], this.#speed, seconds));
    this.position = add(this.position, allowedStep(set.isFree, this.position, step));
    const none = { pose: null, trigger: 0, grip: 0 };
    return { head: this.head, eye: this.position, hands: [none, this.#hand(seconds) ?? none] };
  }

  /**
   * It goes out to the thing, closes on it, and brings it back before the eyes.
   * @param {number} seconds
   */
  #hand(seconds) {
    if (!this.#taking) return null;
    const { head } = this;
    const { thing, age } = this.#taking;
    const out = age < REACHING;
    this.#taking.age = out ? Math.min(age + seconds, REACHING) : age + seconds;
    const share = Math.min(this.#taking.age / REACHING - (out ? 0 : 1), 1);
    const [start, end] = out
      ? [from(head, RESTING), add(thing.pose.position, [0, thing.size[1] / 2, 0])]
      : [this.#grasped, from(head, CARRYING)];
    const position = add(start, add(end, start, -1), share);
    if (out) this.#grasped = position;
    const trigger = this.#taking.age >= REACHING ? 1 : 0;
    return { pose: { position, rotation: turn(this.#yaw) }, trigger, grip: 0 };
  }

  /** @param {ScenarioScene} set */
  #inSight({ things }) {
    const { head } = this;
    /** @param {Thing} thing */
    const off = ({ pose }) => {
      const [x, y, z] = within(head, pose.position);
      return Math.atan2(Math.hypot(x, y), -z);
    };
    const near = things.all.filter(
      (t) => distance(t.pose.position, head.position) < REACH && off(t) < AIM,
    );
    return near.sort((a, b) => off(a) - off(b))[0];
  }
}
