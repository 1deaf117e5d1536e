// The bodies on the Teach page: a figure that holds poses, or an avatar that plays its own clips.

import { Actor } from "../../scene/actor.js";
import { ClipPlayer } from "../../world/clip-player.js";

/** @import { Repertoire } from "../../kernel/messages.js" */
/** @import { ExtraMovement } from "../../scene/actor.js" */
/** @import { Figure } from "../../scene/figure.js" */
/** @import { AvatarFigure } from "../../world/avatars/avatar-figure.js" */
/** @import { AvatarClip } from "../../world/clip-player.js" */
/**
 * @typedef {object} Behaviours What one character can do.
 * @property {Repertoire} repertoire The poses, which are the partner's too.
 * @property {(AvatarClip | null)[]} clips The avatar's clips, if it plays those. A missing one is null.
 */

/** A figure that holds one pose of each class. */
export class PosedBody {
  /**
   * @param {Figure | AvatarFigure} figure
   * @param {Repertoire} repertoire
   * @param {number} [phase] Offsets the idle movements.
   */
  constructor(figure, repertoire, phase = 0) {
    this.figure = figure;
    this.actor = new Actor(repertoire, phase);
  }

  /**
   * Start blending into an action, or with `atOnce` jump to it.
   * @param {number[]} action
   */
  perform(action, atOnce = false) {
    this.actor.setPoses(action, atOnce);
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.actor.advance(seconds);
  }

  /** @param {ExtraMovement} [extra] */
  pose(extra) {
    this.figure.pose(...this.actor.pose(extra));
  }
}

/** A figure that only stands, because it has none of the clips that its character plays. */
class StandingBody extends PosedBody {
  perform() {}
}

/** An avatar that plays one of its own clips at a time. */
export class ClipBody {
  #hasStarted = false;

  /**
   * @param {AvatarFigure} figure
   * @param {(AvatarClip | null)[]} clips
   */
  constructor(figure, clips) {
    figure.rest();
    this.figure = figure;
    this.clips = clips;
    this.player = new ClipPlayer(figure.nodes);
    this.player.play(clips.find(Boolean) ?? null, true);
  }

  /**
   * Fade to an action's clip, or with `atOnce` jump to it. The first clip stands in for a missing one.
   * @param {number[]} action
   */
  perform([choice], atOnce = false) {
    const clip = this.clips[choice] ?? this.clips.find(Boolean) ?? null;
    this.player.play(clip, atOnce || !this.#hasStarted);
    this.#hasStarted = true;
  }

  /** @param {number} seconds */
  advance(seconds) {
    this.player.advance(seconds);
  }

  pose() {
    this.player.pose();
  }
}

/**
 * Return the body with which a character's figure shows its behaviours.
 * @param {Figure | AvatarFigure} figure
 * @param {Behaviours} behaviours
 */
export function characterBody(figure, { repertoire, clips }) {
  if (!clips.length) return new PosedBody(figure, repertoire);
  const canPlay = "nodes" in figure && clips.some(Boolean);
  return canPlay ? new ClipBody(figure, clips) : new StandingBody(figure, repertoire);
}

/**
 * Free what a body's figure holds on the graphics card.
 * @param {PosedBody | ClipBody} body
 */
export function disposeBody({ figure }) {
  if ("dispose" in figure) figure.dispose();
}
