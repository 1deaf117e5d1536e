// The props of a live scene: picked up by a trigger or a grip, and falling when let go.

import { surfaceUnder } from "../../scene/floor.js";
import { clamp, distance, from, inverse, level, multiply, within } from "../../scene/vectors.js";

/** @import { Plan } from "../../scene/floor.js" */
/** @import { Joint } from "../../scene/skeleton.js" */
/** @typedef {{name: string, shape: string, size: number[], colour: string, centre: number[]}} Prop */
/** @typedef {{pose: Joint | null, trigger: number, grip: number}} Hand */
/** @typedef {Prop & {pose: Joint, speed: number | null, held: {side: number, grasp: Joint} | null}} Thing `speed` is that of its fall. */

const [REACH, HOME, GRAVITY] = [0.12, 0.15, 9.8];

export class Things {
  #closed = [false, false];

  /**
   * @param {Plan} room
   * @param {Prop[]} props
   */
  constructor(room, props) {
    this.room = room;
    /** @type {Thing[]} */
    this.all = props.map((prop) => ({ ...prop, pose: atHome(prop), speed: null, held: null }));
  }

  /**
   * @param {Hand[]} hands Left, then right.
   * @param {number} seconds
   * @returns {{side: number, text: string}[]} What has just happened.
   */
  update(hands, seconds) {
    const news = hands.flatMap((hand, side) => {
      const text = this.#handle(hand, side);
      return text ? [{ side, text }] : [];
    });
    for (const thing of this.all) if (thing.speed !== null) this.#fall(thing, thing.speed, seconds);
    return news;
  }

  /**
   * @param {Hand} hand
   * @param {number} side
   */
  #handle({ pose, trigger, grip }, side) {
    const was = this.#closed[side];
    const closed = (this.#closed[side] = Math.max(trigger, grip) > (was ? 0.3 : 0.6));
    const own = this.all.find(({ held }) => held?.side === side);
    if (own && !closed) {
      // A shelf holds nothing that falls, so a thing must be able to go back where it came from.
      const home = distance(own.pose.position, own.centre) < HOME;
      Object.assign(own, { held: null, speed: home ? null : 0 }, home && { pose: atHome(own) });
      return `put down ${own.name}`;
    }
    if (!pose) return "";
    if (own?.held) {
      const { position, rotation } = own.held.grasp;
      own.pose = { position: from(pose, position), rotation: multiply(pose.rotation, rotation) };
    }
    if (was || !closed) return "";
    /** @param {Thing} thing */
    const gap = (thing) =>
      distance(thing.pose.position, pose.position) - Math.max(...thing.size) / 2;
    const [nearest] = this.all
      .filter((thing) => gap(thing) < REACH)
      .sort((a, b) => gap(a) - gap(b));
    if (!nearest) return "";
    const position = within(pose, nearest.pose.position);
    const rotation = multiply(inverse(pose.rotation), nearest.pose.rotation);
    Object.assign(nearest, { held: { side, grasp: { position, rotation } }, speed: null });
    return `picked up ${nearest.name}`;
  }

  /**
   * @param {Thing} thing
   * @param {number} speed
   * @param {number} seconds
   */
  #fall(thing, speed, seconds) {
    const { position, rotation } = thing.pose;
    const [x, y, z] = position.map((v, axis) =>
      axis === 1 ? v : clamp(v, 0.1 - this.room.size[axis] / 2, this.room.size[axis] / 2 - 0.1),
    );
    const rest = surfaceUnder(this.room, [x, y, z]) + thing.size[1] / 2;
    const lower = y - (thing.speed = speed + GRAVITY * seconds) * seconds;
    if (lower <= rest) thing.speed = null;
    thing.pose = {
      position: [x, Math.max(lower, rest), z],
      rotation: lower > rest ? rotation : level(rotation),
    };
  }
}

/** @param {Prop} prop */
function atHome({ centre }) {
  return { position: centre, rotation: [0, 0, 0, 1] };
}
