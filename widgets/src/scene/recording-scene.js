// Builds and poses everything in the 3D scene of one recording.

import { CHARACTER } from "../playback/motion.js";
import { Figure } from "./figure.js";
import { OTHER_COLOUR, Person, SELECTED_COLOUR } from "./person.js";
import { Room } from "./room.js";
import { ShapeBatch } from "./shape-batch.js";
import { place } from "./shapes.js";
import { eyesOf, TrackedBody } from "./tracked-body.js";

/** @import { Emitter } from "../kernel/emitter.js" */
/** @import { Motion, Pose } from "../playback/motion.js" */
/** @import { Shapes } from "./shapes.js" */
/** @import { ThreeObject } from "./three-bridge.js" */
/** @typedef {Pick<Figure, "root" | "head" | "pose"> & {dispose?: () => void}} AnyFigure The built-in figure or an avatar. */
/**
 * The avatars that actors may be drawn as.
 * @typedef {object} Casting
 * @property {(actor: string) => unknown[]} of
 * @property {(actor: string, shapes: Shapes, parent: ThreeObject) => AnyFigure} figureFor
 */
/** @typedef {{context: boolean, gaze: boolean, rings: boolean, views: boolean, levelAlone?: boolean}} Options `levelAlone` draws the level even with no recording. */
/**
 * Changes to the recorded poses, for one frame.
 * @typedef {object} PoseOverrides
 * @property {(person: string, pose: Pose | null) => Pose | null} move Return the pose to draw in place of a recorded one.
 * @property {Record<string, Pose>} [character] Poses that replace all of the character's parts.
 * @property {number[]} [eyes] The yaw and pitch of the character's eyes within the head, in radians.
 */
/**
 * Lets a page change what a replay shows, as the Crowd page does.
 * @typedef {object} SceneModifier
 * @property {HTMLElement} element It is laid over the picture.
 * @property {Emitter} events The replay redraws when this emits "change".
 * @property {(scene: RecordingScene, shapes: Shapes) => void} attach Add objects to a new scene.
 * @property {(motion: Motion, time: number) => PoseOverrides} overridesAt Return the changes to the poses at a time.
 * @property {(scene: RecordingScene, bridge: import("./three-bridge.js").Bridge, width: number, height: number) => void} updateOverlay Update `element` after a frame is drawn.
 */

/** The outer edges of Hall's intimate, personal and social zones, in metres. */
export const ZONES = [0.45, 1.2, 3.6];
/** The colour of the character's gaze ray and distance rings. */
export const CHARACTER_COLOUR = "#b8506b";
const RAY_LENGTH = 4;

/**
 * The 3D objects of one recording: the room, the character, the people, gaze rays and distance
 * rings.
 */
export class RecordingScene {
  /** @type {PoseOverrides | undefined} */
  #overrides;
  /** @type {Map<string, {figure: AnyFigure, body: TrackedBody}>} The actors who have whole bodies. */
  #bodies = new Map();
  #shapes;

  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Motion} motion
   * @param {string} selected The name of the person who is being labelled.
   * @param {number} radius The radius of the floor, in metres.
   * @param {SceneModifier} [modifier]
   */
  constructor(shapes, parent, motion, selected, radius, modifier) {
    this.modifier = modifier;
    this.motion = motion;
    /** The actors who have a view to show. The character's head may be turned by the modifier. */
    this.viewers = [CHARACTER, selected].filter((actor) => {
      const head = motion.trackOf(actor, "head");
      return actor === CHARACTER && modifier ? head !== undefined : motion.hasRotation(head);
    });
    this.root = shapes.group(parent);
    this.room = new Room(shapes, this.root, motion, radius);
    this.#shapes = shapes;
    this.#embody(CHARACTER, new Figure(shapes, this.root));
    const people = motion.actors.filter(({ name }) => name !== CHARACTER);
    this.batch = new ShapeBatch(shapes.three, this.root);
    this.people = new Map(
      people.map((actor) => {
        const own = actor.name === selected;
        const [detail, group] = own ? [shapes, this.root] : [shapes.coarse, this.batch.root];
        return [actor.name, new Person(detail, group, actor, own)];
      }),
    );

    this.gaze = shapes.group(this.root);
    this.rays = motion.actors.map(({ name }) => {
      const colour =
        name === CHARACTER ? CHARACTER_COLOUR : name === selected ? SELECTED_COLOUR : OTHER_COLOUR;
      const ray = shapes.group(this.gaze);
      shapes.mark(
        ray,
        "box",
        colour,
        [0.014, 0.014, RAY_LENGTH],
        [0, 0, -RAY_LENGTH / 2 - 0.15],
        0.7,
      );
      return { ray, name };
    });
    this.rings = shapes.group(this.root);
    for (const edge of ZONES) {
      shapes.ring(this.rings, CHARACTER_COLOUR, edge - 0.025, edge, 0.8);
      shapes.ring(this.rings, CHARACTER_COLOUR, 0.001, edge, 0.07);
    }
    modifier?.attach(this, shapes);
  }

  /**
   * Draw each actor who has an avatar as that avatar.
   * @param {Casting} avatars
   */
  cast(avatars) {
    const names = [CHARACTER, ...this.people.keys()];
    const isPlain = this.#bodies.size === 1 && this.figureOf(CHARACTER) instanceof Figure;
    if (isPlain && names.every((name) => !avatars.of(name).length)) return;
    this.#removeFigures();
    for (const name of names) {
      const hasBody = name === CHARACTER || avatars.of(name).length > 0;
      if (hasBody) this.#embody(name, avatars.figureFor(name, this.#shapes, this.root));
      this.people.get(name)?.setEmbodied(hasBody);
    }
  }

  /**
   * Return the figure that an actor is drawn as, unless they are drawn as only what was tracked.
   * @param {string} actor
   */
  figureOf(actor) {
    return this.#bodies.get(actor)?.figure;
  }

  /**
   * Pose everything as it is at `time`, and show the extras that `options` turns on.
   * @param {number} time
   * @param {Options} options
   */
  show(time, options) {
    const { motion } = this;
    this.room.show(time, options.context);
    this.#overrides = this.modifier?.overridesAt(motion, time);
    const [skeleton] = [...this.#bodies].map(([name, { figure, body }]) => {
      /** @param {string} part */
      const poseOf = (part) => this.#poseOf(name, part, time);
      const own = name === CHARACTER ? this.#overrides : undefined;
      const posed = body.skeletonAt(
        time,
        poseOf,
        own?.character ? null : (pose) => this.#moved(name, pose),
      );
      figure.pose(posed, { eyes: own?.eyes ?? eyesOf(poseOf) });
      return posed;
    });
    for (const [name, person] of this.people)
      person.show((track) => this.#moved(name, motion.pose(track, time)));
    this.batch.update();
    this.gaze.visible = options.gaze;
    for (const { ray, name } of options.gaze ? this.rays : []) {
      const pose = this.#poseOf(name, "head", time);
      place(ray, pose?.rotation ? pose : null);
    }
    this.rings.visible = options.rings && !!skeleton;
    if (skeleton) this.rings.position.set(skeleton.head.position[0], 0, skeleton.head.position[2]);
  }

  /**
   * Put `camera` in an actor's head and call `draw`, with that head hidden. Return false, without
   * drawing, if the head is not tracked.
   * @param {string} actor
   * @param {number} time
   * @param {ThreeObject} camera
   * @param {() => void} draw
   */
  lookThrough(actor, time, camera, draw) {
    const pose = this.#poseOf(actor, "head", time);
    const head = (this.figureOf(actor) ?? this.people.get(actor))?.head;
    if (!pose?.rotation || !head) return false;
    const gaze = this.gaze.visible;
    place(camera, pose);
    this.room.seenFrom(pose.position);
    head.visible = this.gaze.visible = false;
    draw();
    [head.visible, this.gaze.visible] = [true, gaze];
    return true;
  }

  /** Take the recording's objects out of the scene. */
  remove() {
    // The delay lets the next scene reuse these shaders, which saves compiling them again.
    setTimeout(() => this.batch.dispose(), 5000);
    this.root.parent.remove(this.root);
    this.#removeFigures();
  }

  /**
   * @param {string} actor
   * @param {AnyFigure} figure
   */
  #embody(actor, figure) {
    this.#bodies.set(actor, { figure, body: new TrackedBody(this.motion, actor) });
  }

  #removeFigures() {
    for (const { figure } of this.#bodies.values()) {
      this.root.remove(figure.root);
      figure.dispose?.();
    }
    this.#bodies.clear();
  }

  /** @type {(actor: string, part: string, time: number) => Pose | null} */
  #poseOf = (actor, part, time) => {
    const replaced = actor === CHARACTER && this.#overrides?.character;
    if (replaced) return replaced[part] ?? null;
    return this.#moved(actor, this.motion.pose(this.motion.trackOf(actor, part), time));
  };

  /** @type {PoseOverrides["move"]} */
  #moved = (actor, pose) => (this.#overrides ? this.#overrides.move(actor, pose) : pose);
}
