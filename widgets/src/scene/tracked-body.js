// Estimates the whole body of one of a recording's actors, from all that the recording says.

import { Footsteps } from "./footsteps.js";
import { EYE_HEIGHT, skeletonOf } from "./skeleton.js";
import { anglesOf, inverse, rotate, toWorld } from "./vectors.js";

/** @import { Motion, Pose } from "../playback/motion.js" */
/** @import { PoseOf, Transform } from "./skeleton.js" */

/** A head that is usually lower than the first of these is seated, and a higher one is raised up. */
const [LOWEST_EYES, HIGHEST_EYES] = [1.33, 2.1];
/** The share of a recording in which a head is taken to be below its standing height. */
const STANDING_QUANTILE = 0.75;
const [NAPE, LIVE_FRAMES] = [[0, -0.09, 0.04], 2];

/** One actor's standing height and footsteps. */
export class TrackedBody {
  #footsteps;
  #isLive;

  /**
   * @param {Motion} motion
   * @param {string} actor
   */
  constructor(motion, actor) {
    const [hips, torso, head] = ["hips", "torso", "head"].map((part) =>
      motion.trackOf(actor, part),
    );
    const heights = motion.samplePositions(head).map(([, y]) => y);
    const usual = heights.sort((a, b) => a - b)[Math.floor(STANDING_QUANTILE * heights.length)];
    this.#isLive = motion.times.length <= LIVE_FRAMES;
    /** @type {number | undefined} The height of the head when the actor stands, if that is known. */
    this.eyeHeight = usual >= LOWEST_EYES && usual <= HIGHEST_EYES ? usual : undefined;
    const track = hips ?? torso ?? head;
    this.#footsteps = new Footsteps((time) => {
      const { position, rotation } = motion.pose(track, Math.min(time, motion.duration)) ?? {};
      if (!position || !rotation) return null;
      return {
        position: toWorld({ position, rotation }, track === head ? NAPE : [0, 0, 0]),
        rotation,
      };
    });
  }

  /**
   * Return the skeleton at `time`.
   * @param {number} time
   * @param {PoseOf} poseOf
   * @param {((pose: Pose) => Pose | null) | null} move Returns the pose to draw in place of a
   *   recorded one. With null, the poses are not the recording's, so its steps are not used.
   */
  skeletonAt(time, poseOf, move) {
    if (this.#isLive) {
      // A stream has no past or future, so the highest head so far stands for its height.
      const now = Math.min((poseOf("head")?.position[1] ?? 0) - 0.02, HIGHEST_EYES);
      if (now > (this.eyeHeight ?? LOWEST_EYES)) this.eyeHeight = now;
    }
    const planned = move && !this.#isLive ? this.#footsteps.at(time)?.map(move) : null;
    const steps = planned?.every(Boolean) ? /** @type {Transform[]} */ (planned) : null;
    return skeletonOf(poseOf, { eyeHeight: this.eyeHeight ?? EYE_HEIGHT, steps });
  }
}

/**
 * Return the yaw and pitch of a tracked gaze within the head, or undefined if either is unknown.
 * @param {PoseOf} poseOf
 */
export function eyesOf(poseOf) {
  const gaze = poseOf("gaze")?.rotation;
  const head = gaze && poseOf("head")?.rotation;
  return gaze && head ? anglesOf(rotate(inverse(head), rotate(gaze, [0, 0, -1]))) : undefined;
}
