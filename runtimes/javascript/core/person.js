// What a detector keeps for one person.

import { ActorPoses } from "./actor-poses.js";

/** @import { ModelFile } from "./model-file.js" */
/** @import { ProgramState } from "./program.js" */

/** One person whom a detector follows. */
export class Person {
  /** The number of their first model frame, or NaN until their first moment has ended. */
  firstFrame = NaN;
  /** Whether anything of theirs was set since the last moment. */
  isMentioned = false;
  lastMentioned = Infinity;
  isForgotten = false;
  /** Their score for the character's gaze, or NaN while their head is not tracked. */
  engagement = NaN;

  /**
   * @param {string} name
   * @param {ModelFile} file
   * @param {ProgramState} state
   */
  constructor(name, file, state) {
    this.name = name;
    this.state = state;
    this.poses = new ActorPoses(file.inputs.filter(({ role }) => role !== "character"));
    this.speaking = this.poses.useChannel("speaking");
    this.probabilities = new Float64Array(file.values.length);
  }
}
