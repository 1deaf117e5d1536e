// Interprets a model's program: its features, learner, smoothing, gestures, scores and triggers.

/**
 * @typedef {object} StepData
 * @property {string} op
 * @property {number} count How many results it gives, which go into the next free registers.
 * @property {number[]} a
 * @property {number[]} [b]
 * @property {number[]} [c]
 * @property {number[]} [numbers] A MatMul's weights, or the thresholds of Trees.
 * @property {number} [frames] A Delay's length.
 * @property {number[]} [roots]
 * @property {number[]} [leaves]
 */

/**
 * @typedef {object} ProgramData
 * @property {number} registers
 * @property {number} inputs
 * @property {number[]} next_state
 * @property {number[]} constants
 * @property {StepData[]} steps
 */

/** @typedef {{kept: Float64Array, delayed: Float64Array, frame: number}} ProgramState */

/** One operator, applied to many registers. */
class Step {
  /**
   * @param {StepData} data
   * @param {number} first The register of its first result.
   * @param {number} firstDelayed Where a Delay's numbers begin in a state's `delayed`.
   */
  constructor(data, first, firstDelayed) {
    this.op = data.op;
    this.first = first;
    this.count = data.count;
    this.a = Int32Array.from(data.a);
    this.b = Int32Array.from(data.b ?? []);
    this.c = Int32Array.from(data.c ?? []);
    this.numbers = Float64Array.from(data.numbers ?? []);
    this.roots = Int32Array.from(data.roots ?? []);
    this.leaves = Float64Array.from(data.leaves ?? []);
    this.frames = data.frames ?? 0;
    this.firstDelayed = firstDelayed;
  }
}

/** A program and its registers, which all people share. Each person has a `ProgramState`. */
export class Program {
  #nextState;
  #delayedCount = 0;
  /** @type {Step[]} */
  #steps = [];
  /** The operands of the arithmetic steps, by the register of their result. */
  #operands;

  /** @param {ProgramData} data */
  constructor(data) {
    /** The inputs come first, and then the state, the constants and each step's results. */
    this.registers = new Float64Array(data.registers);
    this.inputCount = data.inputs;
    this.#nextState = Int32Array.from(data.next_state);
    const [a, b, c] = [0, 1, 2].map(() => new Int32Array(data.registers));
    this.#operands = { a, b, c };
    let first = data.inputs + data.next_state.length;
    this.registers.set(data.constants, first);
    first += data.constants.length;
    for (const given of data.steps) {
      const step = new Step(given, first, this.#delayedCount);
      if (!given.numbers) {
        a.set(step.a, first);
        b.set(step.b, first);
        c.set(step.c, first);
      }
      this.#steps.push(step);
      first += step.count;
      this.#delayedCount += step.frames;
    }
  }

  /** @returns {ProgramState} The state with which a person starts. */
  freshState() {
    const kept = new Float64Array(this.#nextState.length);
    return { kept, delayed: new Float64Array(this.#delayedCount), frame: 0 };
  }

  /**
   * Run one frame on the inputs that are in the registers, and leave the results there.
   * @param {ProgramState} state The person's state, which this advances.
   */
  run(state) {
    const { registers: r } = this;
    const { a, b, c } = this.#operands;
    const { kept } = state;
    const nextState = this.#nextState;
    r.set(kept, this.inputCount);
    for (const step of this.#steps) {
      const { first } = step;
      const end = first + step.count;
      switch (step.op) {
        case "MatMul":
          multiply(r, step);
          break;
        case "Mul":
          for (let n = first; n < end; n++) r[n] = r[a[n]] * r[b[n]];
          break;
        case "Add":
          for (let n = first; n < end; n++) r[n] = r[a[n]] + r[b[n]];
          break;
        case "Sub":
          for (let n = first; n < end; n++) r[n] = r[a[n]] - r[b[n]];
          break;
        case "Div":
          for (let n = first; n < end; n++) r[n] = r[a[n]] / r[b[n]];
          break;
        case "Pow":
          for (let n = first; n < end; n++) r[n] = r[a[n]] ** r[b[n]];
          break;
        case "Max":
          for (let n = first; n < end; n++) r[n] = Math.max(r[a[n]], r[b[n]]);
          break;
        case "Min":
          for (let n = first; n < end; n++) r[n] = Math.min(r[a[n]], r[b[n]]);
          break;
        case "Greater":
          for (let n = first; n < end; n++) r[n] = r[a[n]] > r[b[n]] ? 1 : 0;
          break;
        case "GreaterOrEqual":
          for (let n = first; n < end; n++) r[n] = r[a[n]] >= r[b[n]] ? 1 : 0;
          break;
        case "Where":
          for (let n = first; n < end; n++) r[n] = r[a[n]] !== 0 ? r[b[n]] : r[c[n]];
          break;
        case "Abs":
          for (let n = first; n < end; n++) r[n] = Math.abs(r[a[n]]);
          break;
        case "Sqrt":
          for (let n = first; n < end; n++) r[n] = Math.sqrt(r[a[n]]);
          break;
        case "Exp":
          for (let n = first; n < end; n++) r[n] = Math.exp(r[a[n]]);
          break;
        case "Log":
          for (let n = first; n < end; n++) r[n] = Math.log(r[a[n]]);
          break;
        case "Tanh":
          for (let n = first; n < end; n++) r[n] = Math.tanh(r[a[n]]);
          break;
        case "Sin":
          for (let n = first; n < end; n++) r[n] = Math.sin(r[a[n]]);
          break;
        case "Cos":
          for (let n = first; n < end; n++) r[n] = Math.cos(r[a[n]]);
          break;
        case "Atan":
          for (let n = first; n < end; n++) r[n] = Math.atan(r[a[n]]);
          break;
        case "Delay":
          delay(r, step, state);
          break;
        case "Trees":
          addLeaves(r, step);
      }
    }
    for (let n = 0; n < kept.length; n++) kept[n] = r[nextState[n]];
    state.frame++;
  }
}

/**
 * @param {Float64Array} r The registers.
 * @param {Step} step
 */
function multiply(r, { first, count, a, numbers }) {
  const size = a.length;
  let n = 0;
  // Four sums at once take half the time, as none waits for another.
  for (; n + 4 <= count; n += 4) {
    let sum0 = 0,
      sum1 = 0,
      sum2 = 0,
      sum3 = 0;
    for (let k = 0, weight = n * size; k < size; k++, weight++) {
      const x = r[a[k]];
      sum0 += x * numbers[weight];
      sum1 += x * numbers[weight + size];
      sum2 += x * numbers[weight + 2 * size];
      sum3 += x * numbers[weight + 3 * size];
    }
    r[first + n] = sum0;
    r[first + n + 1] = sum1;
    r[first + n + 2] = sum2;
    r[first + n + 3] = sum3;
  }
  for (; n < count; n++) {
    let sum = 0;
    for (let k = 0, weight = n * size; k < size; k++) sum += r[a[k]] * numbers[weight++];
    r[first + n] = sum;
  }
}

/**
 * @param {Float64Array} r The registers.
 * @param {Step} step
 * @param {ProgramState} state
 */
function delay(r, { first, a, frames, firstDelayed }, { delayed, frame }) {
  const oldest = firstDelayed + (frame % frames);
  r[first] = delayed[oldest];
  delayed[oldest] = r[a[0]];
}

/**
 * @param {Float64Array} r The registers.
 * @param {Step} step
 */
function addLeaves(r, { first, count, a, b, c, numbers, roots, leaves }) {
  r.fill(0, first, first + count);
  for (let node of roots) {
    while (node >= 0) node = r[a[node]] <= numbers[node] ? b[node] : c[node];
    for (let n = 0; n < count; n++) r[first + n] += leaves[(-1 - node) * count + n];
  }
}
