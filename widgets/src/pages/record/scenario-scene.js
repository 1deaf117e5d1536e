// A scenario's room as it is played live: its props, and the character if there is one.

import { CHARACTER } from "../../playback/motion.js";
import { isFree } from "../../scene/floor.js";
import { Room } from "../../scene/room.js";
import { skeletonOf } from "../../scene/skeleton.js";
import { add, anglesOf, distance } from "../../scene/vectors.js";
import { Props } from "./props.js";
import { ScriptedCharacter } from "./scripted-character.js";

/** @import { CharacterBuild, Line, PlannedSpot, ScenarioPlan } from "../../kernel/messages.js" */
/** @import { AnyFigure } from "../../scene/recording-scene.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { Transform } from "../../scene/skeleton.js" */
/** @import { ThreeObject } from "../../scene/three-bridge.js" */
/** @import { Avatars } from "../../world/avatars.js" */
/** @typedef {Pick<ScenarioPlan, "room" | "entrance" | "props" | "sights">} Setting */

/** The participant cannot walk nearer to the character than this, in metres. */
const PERSONAL_SPACE = 0.4;

/**
 * The room in which a participant practises the controls, and waits between stages.
 * @type {Setting}
 */
export const PRACTICE = {
  room: {
    size: [5, 2.8, 5],
    furniture: [
      { kind: "table", position: [0, 0, -0.5], size: [1.2, 0.85, 0.6], turn: 0, colour: "#a8825c" },
      { kind: "rug", position: [0, 0, 0.6], size: [2.2, 0.015, 1.4], turn: 0, colour: "#8296a8" },
      { kind: "plant", position: [-2, 0, -2], size: [0.6, 1.4, 0.6], turn: 0, colour: "#5c8f57" },
      { kind: "box", position: [1.8, 0, -1.6], size: [0.7, 0.6, 0.7], turn: 20, colour: "#6f8f96" },
    ],
  },
  entrance: [0, 0.9],
  props: [
    {
      name: "ball",
      shape: "ball",
      size: [0.12, 0.12, 0.12],
      colour: "#d55e00",
      centre: [0, 0.91, -0.35],
    },
    {
      name: "block",
      shape: "box",
      size: [0.1, 0.1, 0.1],
      colour: "#0072b2",
      centre: [-0.35, 0.9, -0.4],
    },
    {
      name: "cup",
      shape: "cylinder",
      size: [0.08, 0.12, 0.08],
      colour: "#e69f00",
      centre: [0.35, 0.91, -0.4],
    },
  ],
  sights: [],
};

/** The state of a room that is being played, apart from its drawing. */
export class ScenarioScene {
  /** @type {Record<string, Transform>} The current pose of each of the character's body parts. */
  characterParts = {};

  /**
   * @param {Setting} setting
   * @param {{build: CharacterBuild, spot: PlannedSpot, script: Line[]}} [role] Without it, there is no character.
   */
  constructor(setting, role) {
    const sights = new Map(setting.sights);
    this.room = setting.room;
    this.props = new Props(setting.room, setting.props);
    /** @param {string} name */
    const placeOf = (name) =>
      this.props.all.find((prop) => prop.name === name)?.pose.position ??
      sights.get(name) ?? [0, 0, 0];
    this.character = role && new ScriptedCharacter(role.build, role.spot, role.script, placeOf);
    /** The height of the character's head when it stands straight. */
    this.eyeHeight = role?.build.heights.head;
    this.entrance = [setting.entrance[0], 0, setting.entrance[1]];
    /** The yaw that the participant has on entering, in radians. */
    this.yaw = this.character
      ? anglesOf(add(this.character.stance.position, this.entrance, -1))[0]
      : 0;
  }

  /**
   * Return whether the participant may stand at a point.
   * @param {number[]} point
   */
  isFree = (point) => {
    const feet = this.character?.stance.position;
    const tooNear = feet && distance([point[0], 0, point[2]], feet) < PERSONAL_SPACE;
    return isFree(this.room, point) && !tooNear;
  };
}

/** Draws a `ScenarioScene` in 3D. */
export class ScenarioView {
  /** @type {{scene: ScenarioScene, root: ThreeObject, room: Room, figure: AnyFigure, cast: unknown} | null} */
  #built = null;

  /**
   * @param {Shapes} shapes
   * @param {ThreeObject} parent
   * @param {Avatars} avatars
   */
  constructor(shapes, parent, avatars) {
    this.avatars = avatars;
    this.shapes = shapes;
    this.parent = parent;
  }

  /**
   * Pose the 3D objects as seen from `eye`, and rebuild them first if the scene or the avatar is new.
   * @param {ScenarioScene} scene
   * @param {number[]} eye
   */
  show(scene, eye) {
    const [cast] = this.avatars.of(CHARACTER);
    if (this.#built?.scene !== scene || this.#built.cast !== cast) {
      this.#built?.figure.dispose?.();
      this.parent.remove(this.#built?.root);
      const [root, { all }] = [this.shapes.group(this.parent), scene.props];
      const props = all.map((prop, track) => ({ ...prop, track }));
      const pose = (track = 0) => all[track].pose;
      const room = new Room(this.shapes, root, { room: scene.room, props, pose }, 1);
      const figure = this.avatars.figureFor(CHARACTER, this.shapes, root);
      this.#built = { scene, root, room, figure, cast };
    }
    this.#built.room.show(0, true);
    this.#built.room.seenFrom(eye);
    const { characterParts, eyeHeight } = scene;
    this.#built.figure.pose(skeletonOf((part) => characterParts[part] ?? null, { eyeHeight }));
  }
}
