// Holds one actor's parts and channels, and writes them into a program's inputs.

import { sharesTextChannel, suppliesChannel } from "./names.js";
import { isRotation, isTracked } from "./pose-receiver.js";
import { TOLERANCE, Track } from "./resampling.js";

/** @import { Input } from "./model-file.js" */
/** @import { Clock } from "./resampling.js" */

const SHORTEST = 0.3;
const TALLEST = 3;

/** A body part. */
export class Part {
  position = new Track(3);
  rotation = new Track(4);

  /**
   * @param {number} px
   * @param {number} py
   * @param {number} pz
   * @param {number} qx
   * @param {number} qy
   * @param {number} qz
   * @param {number} qw
   */
  set(px, py, pz, qx, qy, qz, qw) {
    const { position, rotation } = this;
    const length = Math.sqrt(qx * qx + qy * qy + qz * qz + qw * qw);
    position.isSet = isTracked(px, py, pz, length);
    rotation.isSet = position.isSet && isRotation(length);
    position.now[0] = px;
    position.now[1] = py;
    position.now[2] = pz;
    rotation.now[0] = qx / length;
    rotation.now[1] = qy / length;
    rotation.now[2] = qz / length;
    rotation.now[3] = qw / length;
  }
}

/** A channel that the model reads, and the game's channels that supply it. */
class ChannelInput {
  /** @type {Track[]} */
  sources = [];
  /** It is set when a text channel has some text, which may not be this input's. */
  anyText = new Track(1);
  /** A signal's last value, the height, or 1 if an event has come since the last model frame. */
  held = 0;

  /** @param {Input} input */
  constructor(input) {
    this.input = input;
  }

  /** Update `held` from the moment's values. */
  hold() {
    let value = -Infinity;
    for (const source of this.sources) if (source.isSet) value = Math.max(value, source.now[0]);
    const { kind } = this.input;
    if (kind === "event" && value > 0) this.held = 1;
    if (kind === "height" && !this.held && value >= SHORTEST && value <= TALLEST) this.held = value;
    if (kind === "signal" && value > -Infinity) this.held = value;
    else if (kind === "signal" && this.anyText.isSet) this.held = 0;
  }

  /**
   * @param {Clock} clock
   * @param {Float64Array} registers
   */
  write(clock, registers) {
    const { kind, register } = this.input;
    let value = kind === "channel" ? -Infinity : this.held;
    if (kind === "event") this.held = 0;
    if (kind === "channel") {
      for (const source of this.sources) {
        if (source.sample(clock, registers, register)) value = Math.max(value, registers[register]);
      }
    }
    registers[register] = value > -Infinity ? value : 0;
  }
}

/** One actor's parts and channels, as far as the model and the character's gaze read them. */
export class ActorPoses {
  /** The time of the last moment before a jump. */
  #beforeJump = -Infinity;
  /** @type {Map<string, Part>} */
  #parts = new Map();
  /** @type {Map<string, Track>} */
  #channels = new Map();
  /** @type {Track[]} */
  #tracks = [];
  /** @type {{input: Input, part: Part}[]} */
  #partInputs = [];
  /** @type {ChannelInput[]} */
  #channelInputs = [];

  /** @param {Input[]} inputs The model's inputs that this actor can supply. */
  constructor(inputs) {
    this.head = this.usePart("head");
    for (const input of inputs) {
      if (input.kind === "part") this.#partInputs.push({ input, part: this.usePart(input.name) });
      else this.#channelInputs.push(new ChannelInput(input));
    }
    for (const { input, anyText } of this.#channelInputs) {
      if (input.kind === "signal") this.#tracks.push(anyText);
    }
  }

  /**
   * @param {string} name
   * @returns {Part} The part with this name, which is kept from now on.
   */
  usePart(name) {
    let part = this.#parts.get(name);
    if (!part) {
      this.#parts.set(name, (part = new Part()));
      this.#tracks.push(part.position, part.rotation);
    }
    return part;
  }

  /**
   * @param {string} name
   * @returns {Track} The game's channel with this name, which is kept from now on.
   */
  useChannel(name) {
    let track = this.#channels.get(name);
    if (!track) {
      this.#channels.set(name, (track = new Track(1)));
      this.#tracks.push(track);
      for (const { input, sources } of this.#channelInputs) {
        if (suppliesChannel(name, input.name)) sources.push(track);
      }
    }
    return track;
  }

  /**
   * @param {string} name
   * @returns {Part | undefined} The part with this name, if anything reads it.
   */
  findPart(name) {
    return this.#parts.get(name);
  }

  /**
   * @param {string} name
   * @returns {Track[]} The tracks to set for the game's channel with this name.
   */
  findChannel(name) {
    const isRead = this.#channelInputs.some(({ input }) => suppliesChannel(name, input.name));
    const tracks = isRead || this.#channels.has(name) ? [this.useChannel(name)] : [];
    for (const { input, anyText } of this.#channelInputs) {
      if (input.kind === "signal" && sharesTextChannel(name, input.name)) tracks.push(anyText);
    }
    return tracks;
  }

  /**
   * Take the moment's signals and events, which no earlier model frame may see, or its height.
   * @param {boolean} isHeight
   */
  hold(isHeight) {
    for (const channel of this.#channelInputs) {
      const { kind } = channel.input;
      if (kind !== "channel" && isHeight === (kind === "height")) channel.hold();
    }
  }

  /**
   * Write a part's position at the clock's model frame, if it is known then.
   * @param {Part} part
   * @param {Clock} clock
   * @param {Float64Array} out
   * @param {number} first Where in `out` it goes.
   * @returns {boolean} Whether it is known.
   */
  samplePosition(part, clock, out, first) {
    // One frame without the parts keeps a jump from looking like a fast movement.
    const hasJumped = clock.frameTime - this.#beforeJump <= 1 / clock.rate + TOLERANCE;
    return !hasJumped && part.position.sample(clock, out, first);
  }

  /**
   * Write this actor's inputs at the clock's model frame into registers that hold zeros.
   * @param {Input["role"]} role
   * @param {Clock} clock
   * @param {Float64Array} registers
   */
  write(role, clock, registers) {
    for (const { input, part } of this.#partInputs) {
      if (input.role === role && this.samplePosition(part, clock, registers, input.register)) {
        part.rotation.sample(clock, registers, input.register + 3);
      }
    }
    for (const channel of this.#channelInputs) {
      if (channel.input.role === role) channel.write(clock, registers);
    }
  }

  /** @param {number} time The time of the moment that ends. */
  endMoment(time) {
    for (const track of this.#tracks) track.endMoment(time);
  }

  /** Ignore the parts that were set since the last moment. */
  ignoreParts() {
    for (const { position, rotation } of this.#parts.values())
      position.isSet = rotation.isSet = false;
  }

  /** @param {number} time The time of the last moment before the parts jump. */
  recentre(time) {
    this.#beforeJump = time;
    for (const { position, rotation } of this.#parts.values()) {
      position.lastTime = rotation.lastTime = -Infinity;
    }
  }

  /** Forget the earlier moments, but not the height or what was set since the last one. */
  restart() {
    this.#beforeJump = -Infinity;
    for (const track of this.#tracks) track.lastTime = -Infinity;
    for (const channel of this.#channelInputs)
      if (channel.input.kind !== "height") channel.held = 0;
  }
}
