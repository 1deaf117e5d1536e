// A room as it is played live: its things, and the character if she is there.

import { Figure } from "../../scene/figure.js";
import { isFree } from "../../scene/floor.js";
import { Room } from "../../scene/room.js";
import { skeletonOf } from "../../scene/skeleton.js";
import { add, anglesOf, distance } from "../../scene/vectors.js";
import { Things } from "./props.js";
import { ScriptedCharacter } from "./scripted-character.js";

/** @import { Plan } from "../../scene/floor.js" */
/** @import { Build, Line, Spot } from "./scripted-character.js" */
/** @import { Shapes } from "../../scene/shapes.js" */
/** @import { Joint } from "../../scene/skeleton.js" */
/** @import { Prop } from "./props.js" */
/** @typedef {{room: Plan, entrance: number[], props: Prop[], sights: [string, number[]][]}} Setting */

const HER_ROOM = 0.4;

/** @type {Setting} */
export const PRACTICE = {
  room: {
    size: [5, 2.8, 5],
    furniture: /** @type {any[]} */ ([
      { kind: "table", position: [0, 0, -0.5], size: [1.2, 0.85, 0.6], turn: 0, colour: "#a8825c" },
      { kind: "rug", position: [0, 0, 0.6], size: [2.2, 0.015, 1.4], turn: 0, colour: "#8296a8" },
      { kind: "plant", position: [-2, 0, -2], size: [0.6, 1.4, 0.6], turn: 0, colour: "#5c8f57" },
      { kind: "box", position: [1.8, 0, -1.6], size: [0.7, 0.6, 0.7], turn: 20, colour: "#6f8f96" },
    ]),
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

export class ScenarioScene {
  /** @type {Record<string, Joint>} Her parts. */
  her = {};

  /**
   * @param {Setting} setting
   * @param {{build: Build, spot: Spot, script: Line[]}} [role]
   */
  constructor(setting, role) {
    const sights = new Map(setting.sights);
    this.room = setting.room;
    this.things = new Things(setting.room, setting.props);
    /** @param {string} name */
    const placeOf = (name) =>
      this.things.all.find((thing) => thing.name === name)?.pose.position ??
      sights.get(name) ?? [0, 0, 0];
    this.performer = role && new ScriptedCharacter(role.build, role.spot, role.script, placeOf);
    this.entrance = [setting.entrance[0], 0, setting.entrance[1]];
    /** The way that someone faces as they come in. */
    this.yaw = this.performer
      ? anglesOf(add(this.performer.stance.position, this.entrance, -1))[0]
      : 0;
  }

  /** @param {number[]} point */
  isFree = (point) =>
    isFree(this.room, point) &&
    !(
      this.performer && distance([point[0], 0, point[2]], this.performer.stance.position) < HER_ROOM
    );
}

/** Draws whichever set it is given. */
export class ScenarioView {
  /** @type {{set: ScenarioScene, root: any, room: Room, figure: Figure} | null} */
  #built = null;

  /**
   * @param {Shapes} shapes
   * @param {any} parent
   */
  constructor(shapes, parent) {
    this.shapes = shapes;
    this.parent = parent;
  }

  /**
   * @param {ScenarioScene} set
   * @param {number[]} eye
   */
  show(set, eye) {
    if (this.#built?.set !== set) {
      this.parent.remove(this.#built?.root);
      const [root, things] = [this.shapes.group(this.parent), set.things.all];
      const props = things.map((thing, track) => ({ ...thing, track }));
      const pose = (track = 0) => things[track].pose;
      const room = new Room(this.shapes, root, { room: set.room, props, pose }, 1);
      this.#built = { set, root, room, figure: new Figure(this.shapes, root) };
    }
    this.#built.room.show(0, true);
    this.#built.room.seenFrom(eye);
    this.#built.figure.pose(skeletonOf((part) => set.her[part] ?? null));
  }
}
