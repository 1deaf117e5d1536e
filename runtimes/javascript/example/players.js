// Moves the player's head and hands, by a script or with the mouse and keys.

import { MathUtils, Vector3 } from "three";
import { CHARACTER_PLACE, PICTURE_PLACE } from "./room.js";

/** @import { Actor } from "../body-language.js" */
/** @typedef {ReturnType<typeof import("./figures.js").playerFigure>} PlayerFigure */

const EYE_HEIGHT = 1.62;
const UP = new Vector3(0, 1, 0);
/** The scripted player attends for this many seconds, and then looks away for as long. */
const SPELL_SECONDS = 10;
const CHANGE_SECONDS = 1.6;
const WALKING_SPEED = 1.4;
const RADIANS_PER_PIXEL = 0.004;

/** Comes up to the character and attends to it, and then goes to look at a picture, in turn. */
export class ScriptedPlayer {
  #figure;
  #actor;
  #spell = -1;

  /**
   * @param {PlayerFigure} figure
   * @param {Actor} actor
   */
  constructor(figure, actor) {
    this.#figure = figure;
    this.#actor = actor;
  }

  /**
   * @param {number} time
   * @returns {string} What the player is doing.
   */
  move(time) {
    const spell = Math.floor(time / SPELL_SECONDS);
    const attends = spell % 2 === 1;
    const change = MathUtils.smoothstep(time - spell * SPELL_SECONDS, 0, CHANGE_SECONDS);
    const interest = attends ? change : spell && 1 - change;
    const { head } = this.#figure;
    // Slow waves keep each visit a little different from the last.
    const near = new Vector3(-0.75 + 0.15 * Math.sin(0.23 * time), EYE_HEIGHT, -0.85);
    const away = new Vector3(-1.9, EYE_HEIGHT, -0.5 + 0.3 * Math.sin(0.31 * time));
    head.position.lerpVectors(away, near, interest);
    head.position.y += 0.008 * Math.sin(1.7 * time);
    const wandering = yawTo(head.position, PICTURE_PLACE) + 0.35 * Math.sin(0.9 * time);
    const facing = yawTo(head.position, CHARACTER_PLACE) + 0.05 * Math.sin(1.3 * time);
    const nod = 0.12 * Math.sin(9 * time) * Math.max(Math.sin(1.6 * time), 0) ** 4;
    const pitch = MathUtils.lerp(0.12 * Math.sin(0.7 * time) - 0.1, nod, interest);
    head.rotation.set(pitch, MathUtils.lerp(wandering, facing, interest), 0);
    placeHands(this.#figure, interest * (0.6 + 0.3 * Math.sin(2.1 * time)));

    this.#actor.setChannel("speaking", attends && Math.sin(1.1 * time) > 0 ? 1 : 0);
    this.#actor.setText("looked_at", attends ? "character" : "picture");
    if (spell !== this.#spell) this.#actor.addEvent(attends ? "came over" : "walked off");
    this.#spell = spell;
    return `The scripted player ${attends ? "attends to the character" : "looks at the picture"}.`;
  }
}

/** Walks with W, A, S and D, looks by dragging or with the arrows, and gestures with Space. */
export class KeyboardPlayer {
  #figure;
  #actor;
  #canvas;
  /** @type {Set<string>} */
  #held = new Set();
  #raised = 0;

  /**
   * @param {PlayerFigure} figure
   * @param {Actor} actor
   * @param {HTMLElement} canvas
   */
  constructor(figure, actor, canvas) {
    this.#figure = figure;
    this.#actor = actor;
    this.#canvas = canvas;
    canvas.onkeydown = ({ code }) => this.#held.add(code);
    canvas.onkeyup = ({ code }) => this.#held.delete(code);
    canvas.onblur = () => this.#held.clear();
    canvas.onpointerdown = ({ pointerId }) => canvas.setPointerCapture(pointerId);
    canvas.onpointermove = ({ buttons, movementX, movementY }) => {
      if (buttons) this.#turn(-RADIANS_PER_PIXEL * movementX, -RADIANS_PER_PIXEL * movementY);
    };
  }

  /** Stand in front of the character, and take the keys. */
  start() {
    this.#figure.head.position.set(0, EYE_HEIGHT, 0);
    this.#figure.head.rotation.set(0, 0, 0);
    this.#actor.setChannel("speaking", 0);
    this.#actor.setText("looked_at", "unknown");
    this.#canvas.focus();
  }

  /**
   * @param {number} seconds The time since the last frame.
   * @returns {string} How to play.
   */
  move(seconds) {
    /** @type {(less: string, more: string) => number} */
    const axis = (less, more) => Number(this.#held.has(more)) - Number(this.#held.has(less));
    const { position, rotation } = this.#figure.head;
    this.#turn(
      2 * seconds * axis("ArrowRight", "ArrowLeft"),
      seconds * axis("ArrowDown", "ArrowUp"),
    );
    const step = new Vector3(axis("KeyA", "KeyD"), 0, axis("KeyW", "KeyS"));
    position.add(step.setLength(WALKING_SPEED * seconds).applyAxisAngle(UP, rotation.y));
    position.clamp(new Vector3(-3, 0, -3.6), new Vector3(3, EYE_HEIGHT, 3));
    this.#raised = MathUtils.damp(this.#raised, Number(this.#held.has("Space")), 8, seconds);
    placeHands(this.#figure, this.#raised);
    return "Drag or use the arrows to look, and W, A, S and D to walk. Space raises your hands.";
  }

  /**
   * @param {number} left Radians.
   * @param {number} up Radians.
   */
  #turn(left, up) {
    const { rotation } = this.#figure.head;
    rotation.set(MathUtils.clamp(rotation.x + up, -1.2, 1.2), rotation.y + left, 0);
  }
}

/**
 * @param {PlayerFigure} figure
 * @param {number} raised From 0 for hands that hang, to 1 for hands in front of the chest.
 */
function placeHands({ head, leftHand, rightHand }, raised) {
  for (const [hand, side] of /** @type {const} */ ([
    [leftHand, -1],
    [rightHand, 1],
  ])) {
    hand.position.set(0.27 * side, -0.75 + 0.45 * raised, -0.35 * raised);
    hand.position.applyAxisAngle(UP, head.rotation.y).add(head.position);
    hand.rotation.y = head.rotation.y;
  }
}

/**
 * @param {Vector3} from
 * @param {Vector3} to
 */
function yawTo(from, to) {
  return Math.atan2(from.x - to.x, from.z - to.z);
}
