// Chooses whom the character looks at, from each person's engagement score.

/**
 * @typedef {object} GazeStyle The style that was tuned on the Crowd page.
 * @property {number} margin How far another's score must exceed the target's to win the gaze.
 * @property {number} dwell The seconds for which the character stays with a person.
 * @property {number} share The seconds after which it moves on within an engaged group, or 0.
 * @property {number} glance The seconds for which it glances at a newcomer, or 0.
 * @property {number} interest The character idles while nobody's score reaches this.
 * @property {boolean} plain Whether it always looks at the highest score.
 */

export const GLANCING = "glancing";
const [IDLE, ATTENDING, SHARING] = ["idle", "attending", "sharing"];
const ENGAGED = 0.5;
const SMOOTHING_SECONDS = 0.2;
/** An untracked person keeps their score for this long. */
const DROPOUT_SECONDS = 0.5;
/** After this long, an untracked person counts as a newcomer. */
const FORGET_SECONDS = 5;
const NEWCOMER_SECONDS = 2;
const GLANCE_GAP_SECONDS = 12;
const BOREDOM_SECONDS = 2.5;
/** This share of the dwell is waived when the target loses interest and another is engaged. */
const DWELL_WAIVED = 0.7;
const SHARING_SCORE = 0.8;
const SLACK = 1e-6;

/** Chooses the character's gaze target, one model frame after another. "" stands for nobody. */
export class Attention {
  /** The person to look at, after the latest step. */
  lookedAt = "";
  /** Why the character looks at them. */
  reason = IDLE;
  #target = "";
  #targetReason = ATTENDING;
  #newcomer = "";
  #time = -Infinity;
  #since = -Infinity;
  #interested = -Infinity;
  #glanced = -Infinity;
  /** @type {Map<string, number>} */
  #scores = new Map();
  /** @type {Map<string, number>} */
  #seen = new Map();
  /** @type {Map<string, number>} */
  #looked = new Map();
  /** @type {Map<string, number>} */
  #arrivals = new Map();

  /**
   * @param {number} time
   * @param {Map<string, number>} scores The scores of the people who are tracked.
   * @param {GazeStyle} style
   */
  step(time, scores, style) {
    if (style.plain) {
      this.lookedAt = highest(scores);
      this.reason = this.lookedAt ? ATTENDING : IDLE;
      return;
    }
    this.#updateScores(time, scores);
    if (!this.#scores.has(this.#newcomer) || time - this.#glanced >= style.glance - SLACK) {
      this.#newcomer = "";
      this.#chooseTarget(time, style);
      this.#glanceAtNewcomer(time, style);
    }
    this.lookedAt = this.#newcomer || this.#target;
    if (this.#newcomer) this.reason = GLANCING;
    else this.reason = this.#target ? this.#targetReason : IDLE;
  }

  /**
   * Smooth the scores, note who has arrived, and drop people who are no longer tracked.
   * @param {number} time
   * @param {Map<string, number>} scores
   */
  #updateScores(time, scores) {
    const weight = 1 - Math.exp((this.#time - time) / SMOOTHING_SECONDS);
    for (const [name, score] of scores) {
      if (!this.#seen.has(name) && this.#time > -Infinity) this.#arrivals.set(name, time);
      const before = this.#scores.get(name) ?? score;
      this.#scores.set(name, before + weight * (score - before));
      this.#seen.set(name, time);
    }
    for (const [name, seen] of this.#seen) {
      if (time - seen > DROPOUT_SECONDS) this.#scores.delete(name);
      if (time - seen > FORGET_SECONDS) {
        this.#seen.delete(name);
        this.#looked.delete(name);
      }
    }
    this.#time = time;
  }

  /**
   * @param {number} time
   * @param {GazeStyle} style
   */
  #chooseTarget(time, style) {
    const best = highest(this.#scores);
    const bestScore = this.#scores.get(best) ?? -Infinity;
    const candidate = bestScore >= style.interest ? best : "";
    const current = this.#scores.get(this.#target);
    if (current === undefined) return this.#setTarget(candidate, time, ATTENDING);
    this.#looked.set(this.#target, time);
    if (current >= style.interest / 2) this.#interested = time;
    const held = time - this.#since;
    const isAbandoned = current < style.interest && candidate && bestScore >= ENGAGED;
    if (held < style.dwell * (isAbandoned ? 1 - DWELL_WAIVED : 1) - SLACK) return;
    const isOvertaken = candidate && bestScore > current + style.margin;
    if (isOvertaken || time - this.#interested >= BOREDOM_SECONDS) {
      this.#setTarget(candidate, time, ATTENDING);
    } else if (style.share > 0 && held >= style.share) {
      this.#setTarget(this.#longestWaiting() || this.#target, time, SHARING);
    }
  }

  /** @returns {string} The other engaged person who was looked at longest ago. */
  #longestWaiting() {
    let found = "";
    let earliest = Infinity;
    for (const [name, score] of this.#scores) {
      const looked = this.#looked.get(name) ?? -Infinity;
      if (score >= SHARING_SCORE && name !== this.#target && looked < earliest) {
        [found, earliest] = [name, looked];
      }
    }
    return found;
  }

  /**
   * @param {string} target
   * @param {number} time
   * @param {string} reason
   */
  #setTarget(target, time, reason) {
    if (target === this.#target) return;
    this.#target = target;
    this.#targetReason = reason;
    this.#since = this.#interested = time;
  }

  /**
   * While the character attends to someone, it glances only at a newcomer who is engaged too.
   * @param {number} time
   * @param {GazeStyle} style
   */
  #glanceAtNewcomer(time, style) {
    const isBusy = (this.#scores.get(this.#target) ?? -Infinity) >= style.interest;
    const isSettled = !this.#target || time - this.#since >= style.dwell;
    const mayGlance = style.glance > 0 && isSettled && time - this.#glanced >= GLANCE_GAP_SECONDS;
    for (const [name, arrived] of this.#arrivals) {
      const score = this.#scores.get(name);
      if (score === undefined || name === this.#target) {
        this.#arrivals.delete(name);
      } else if (mayGlance && !this.#newcomer) {
        if (score < ENGAGED && (isBusy || time - arrived > NEWCOMER_SECONDS)) continue;
        this.#newcomer = name;
        this.#glanced = time;
        this.#arrivals.delete(name);
      }
    }
  }
}

/**
 * @param {Map<string, number>} scores
 * @returns {string} The first name with the highest score, or "".
 */
function highest(scores) {
  let found = "";
  let best = -Infinity;
  for (const [name, score] of scores) if (score > best) [found, best] = [name, score];
  return found;
}
