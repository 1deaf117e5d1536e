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

/** @typedef {(r: Float64Array, step: Step, state: ProgramState) => void} Operator */

/** @type {Record<string, Operator>} */
const OPERATORS = {
  Add(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] + r[b[n]];
  },
  Sub(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] - r[b[n]];
  },
  Mul(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] * r[b[n]];
  },
  Div(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] / r[b[n]];
  },
  Pow(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] ** r[b[n]];
  },
  Max(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = Math.max(r[a[n]], r[b[n]]);
  },
  Min(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = Math.min(r[a[n]], r[b[n]]);
  },
  Greater(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] > r[b[n]] ? 1 : 0;
  },
  GreaterOrEqual(r, { first, count, a, b }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] >= r[b[n]] ? 1 : 0;
  },
  Where(r, { first, count, a, b, c }) {
    for (let n = 0; n < count; n++) r[first + n] = r[a[n]] !== 0 ? r[b[n]] : r[c[n]];
  },
  Abs(r, { first, count, a }) {
    for (let n = 0; n < count; n++) r[first + n] = Math.abs(r[a[n]]);
  },
  Sqrt(r, { first, count, a }) {
    for (let n = 0; n < count; n++) r[first + n] = Math.sqrt(r[a[n]]);
  },
  Exp: applying(Math.exp),
  Log: applying(Math.log),
  Tanh: applying(Math.tanh),
  Sin: applying(Math.sin),
  Cos: applying(Math.cos),
  Atan: applying(Math.atan),
  MatMul(r, { first, count, a, numbers }) {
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
  },
  Delay(r, { first, a, frames, firstDelayed }, { delayed, frame }) {
    const oldest = firstDelayed + (frame % frames);
    r[first] = delayed[oldest];
    delayed[oldest] = r[a[0]];
  },
  Trees(r, { first, count, a, b, c, numbers, roots, leaves }) {
    r.fill(0, first, first + count);
    for (let node of roots) {
      while (node >= 0) node = r[a[node]] <= numbers[node] ? b[node] : c[node];
      for (let n = 0; n < count; n++) r[first + n] += leaves[(-1 - node) * count + n];
    }
  },
};

/**
 * @param {(x: number) => number} single
 * @returns {Operator}
 */
function applying(single) {
  return (r, { first, count, a }) => {
    for (let n = 0; n < count; n++) r[first + n] = single(r[a[n]]);
  };
}

/** One operator, applied to many registers. */
class Step {
  /**
   * @param {StepData} data
   * @param {number} first The register of its first result.
   * @param {number} firstDelayed Where a Delay's numbers begin in a state's `delayed`.
   */
  constructor(data, first, firstDelayed) {
    this.run = OPERATORS[data.op];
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

/** @typedef {{kept: Float64Array, delayed: Float64Array, frame: number}} ProgramState */

/** A program and its registers, which all people share. Each person has a `ProgramState`. */
export class Program {
  #nextState;
  #delayedCount = 0;
  /** @type {Step[]} */
  #steps = [];

  /** @param {ProgramData} data */
  constructor(data) {
    /** The inputs come first, and then the state, the constants and each step's results. */
    this.registers = new Float64Array(data.registers);
    this.inputCount = data.inputs;
    this.#nextState = Int32Array.from(data.next_state);
    let first = data.inputs + data.next_state.length;
    this.registers.set(data.constants, first);
    first += data.constants.length;
    for (const step of data.steps) {
      this.#steps.push(new Step(step, first, this.#delayedCount));
      first += step.count;
      this.#delayedCount += step.frames ?? 0;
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
    const registers = this.registers;
    registers.set(state.kept, this.inputCount);
    for (const step of this.#steps) step.run(registers, step, state);
    for (let n = 0; n < state.kept.length; n++) state.kept[n] = registers[this.#nextState[n]];
    state.frame++;
  }
}
