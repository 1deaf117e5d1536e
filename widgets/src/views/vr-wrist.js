// The panel on the wrist in VR: a timeline of labels and predictions, and buttons to label and
// train.

import { clockText } from "../controls/formatting.js";
import { colourOf, textColourOn } from "../controls/palette.js";
import { add, toWorld } from "../scene/vectors.js";
import { HeadFollower } from "../xr/follower.js";
import { COLOURS, facing, Panel } from "../xr/panel.js";
import { statusText } from "./train-panel.js";

/** @import { Commands } from "./frame.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Change, Range } from "../timeline/spans.js" */
/** @import { Controller } from "../xr/controller.js" */
/** @import { Headset } from "../xr/headset.js" */
/** @import { Box } from "../xr/panel.js" */
/** @import { ThreeObject } from "../scene/three-bridge.js" */
/** @typedef {[name: string, press: ((hand: Controller) => void) | null, colour?: string, ink?: string]} WristButton */
/** @typedef {{applyValue: (value: number | null, hand: Controller) => void, help: () => void}} Actions */

const METRES = 0.32;
const [LEFT, WIDTH] = [140, 868];
const [LABELS, MODEL, LANE] = [68, 136, 60];
const ROWS = [236, 326, 416];

/** The panel above the left hand, with a status line on top of it. */
export class WristPanel {
  #version = 0;

  /**
   * @param {Headset} headset
   * @param {Session} session
   * @param {Commands} commands
   * @param {Actions} actions
   */
  constructor(headset, session, commands, actions) {
    this.headset = headset;
    this.session = session;
    this.commands = commands;
    this.actions = actions;
    this.panel = new Panel(headset, [1024, 512], METRES, false);
    this.status = new Panel(headset, [1024, 64], METRES, false);
    this.follower = new HeadFollower(headset, 0.6);
    const { shapes, signal } = headset;
    // The stroke's material is recoloured, so it starts with a colour that no other shape shares.
    this.playhead = shapes.mark(this.panel.root, "box", "#ffffff", [1, 1, 1], [0, 0, 0]);
    this.stroke = shapes.mark(this.panel.root, "box", COLOURS.lane, [1, 1, 1], [0, 0, 0]);
    const changed = () => this.#version++;
    session.on("labels model overview blind", changed, signal);
    session.labelling.on("change", changed, signal);
    session.playback.on("motion", changed, signal);
    session.playback.clock.on("state", changed, signal);
  }

  hide() {
    for (const panel of [this.panel, this.status]) panel.setPose(null);
  }

  /**
   * Move the panel to the hand for this frame, and repaint it if its content has changed.
   * @param {number} seconds
   */
  show(seconds) {
    const { headset, panel, status, session } = this;
    const [hand, tall] = [headset.left.pose, panel.height * panel.scale];
    this.follower.update(seconds);
    // If the left hand is not tracked, the panel floats at the waist.
    const pose = hand
      ? facing(add(hand.position, [0, 0.04 + tall / 2, 0]), headset.head.position, tall / 2)
      : this.follower.at([0, -0.42, -0.42], tall / 2);
    panel.setPose(pose);
    status.setPose({ ...pose, position: toWorld(pose, [0, 70 * panel.scale, 0]) });
    panel.paint(`${this.#version} ${!!this.commands.skip}`, () => this.#paint());

    const { time, duration } = session.playback.clock;
    const clock = `${clockText(Math.floor(time), 0)} of ${clockText(duration, 0)}`;
    const line = this.#statusLine();
    status.paint(clock + line, () => {
      status.fill([0, 0, 1024, 64], COLOURS.paper);
      status.write(clock, [16, 0, 220, 64], 32, { bold: true });
      status.write(line, [244, 0, 764, 64], 30, { colour: COLOURS.soft, align: "right" });
    });
    const { stroke } = session.labelling.live;
    this.#lay(this.playhead, [this.#x(time) - 2, LABELS - 6, 4, 2 * LANE + 34], 0.002);
    this.stroke.visible = !!stroke;
    if (!stroke) return;
    this.#lay(this.stroke, this.#box(stroke, LABELS, LANE), 0.001);
    this.stroke.material.color.set(colourOf(stroke.value));
  }

  /** Return the text of the status line. */
  #statusLine() {
    const { training, scoring, labelling, model, blind, trainingProblem } = this.session;
    if (labelling.blockedReason) return labelling.blockedReason;
    if (blind) return "Labelling blind";
    if (training.busy) return "Training…";
    if (trainingProblem) return "Training failed";
    if (!model) return "No model yet. Label each value, then Train";
    if (!model.current) return `${model.title} is out of date`;
    if (this.session.kind === "scale") return (!scoring.busy && scoring.words) || model.title;
    const f1 = scoring.measures?.[0]?.[1]["mean F1"] ?? scoring.rows?.[0][1].at(-1);
    return typeof f1 === "number" && !scoring.busy
      ? `${model.title}: F1 ${f1.toFixed(2)} on people it has not seen`
      : statusText(this.session).replace(/^The model \((.*?)\)/, "$1");
  }

  #paint() {
    const { panel, session } = this;
    const { recording, actor, attitude } = session.labels;
    const { people } = session;
    panel.fill([0, 0, 1024, 512], COLOURS.paper, 20);
    const title = `${session.listed(recording)?.shown ?? ""}${people.length > 1 ? `, ${actor}` : ""}`;
    panel.write(title, [16, 6, 600, 56], 36, { bold: true });
    panel.write(attitude ?? "", [630, 6, 378, 56], 32, { colour: COLOURS.soft, align: "right" });
    this.#paintLanes();
    this.#buttons(people).forEach((row, i) => {
      const wide = 1002 / row.length;
      row.forEach(([name, ...rest], n) =>
        panel.button(name, [16 + n * wide, ROWS[i], wide - 10, 80], ...rest),
      );
    });
  }

  #paintLanes() {
    const { panel } = this;
    const { labels, labelling, model, playback, values, blind } = this.session;
    /** @type {(spans: Change[], top: number, height: number) => void} */
    const band = (spans, top, height) => {
      for (const span of spans) {
        const box = this.#box(span, top, height);
        panel.fill(box, span.value === null ? COLOURS.lane : colourOf(span.value), 0);
        const name = values[span.value ?? -1];
        if (height === LANE && name && panel.measure(name, 28) < box[2] - 8)
          panel.write(name, box, 28, { colour: textColourOn(span.value), align: "center" });
      }
    };
    for (const [name, top] of Object.entries({ Labels: LABELS, Model: MODEL })) {
      if (blind && top === MODEL) continue;
      panel.write(name, [16, top, 116, LANE], 32, { colour: COLOURS.soft });
      panel.fill([LEFT, top, WIDTH, LANE], COLOURS.lane, 0);
    }
    const waiting = labelling.unsaved.filter((change) => change !== labelling.live.stroke);
    band([...labels.spans, ...waiting], LABELS, LANE);
    if (model?.now && !blind) {
      const { runs, probability } = model.now;
      band(runs, MODEL + LANE - 20, 20);
      for (const range of model.disagreements)
        panel.fill(this.#box(range, MODEL + LANE + 6, 14), COLOURS.alert, 0);
      panel.ctx.beginPath();
      for (let x = 0; x < WIDTH; x += 2) {
        const frame = Math.floor((x / WIDTH) * probability.length);
        panel.ctx.lineTo(LEFT + x, MODEL + 38 - 35 * probability[frame]);
      }
      Object.assign(panel.ctx, { strokeStyle: COLOURS.text, lineWidth: 2 }).stroke();
    }
    if (labelling.selection) {
      const box = this.#box(labelling.selection, LABELS - 3, LANE + 6);
      Object.assign(panel.ctx, { strokeStyle: COLOURS.accent, lineWidth: 5 }).strokeRect(...box);
    }
    const drag = (/** @type {number} */ share) => {
      playback.clock.pause();
      playback.select(null);
      playback.clock.seek(share * playback.clock.duration);
    };
    panel.targets.push({ name: "timeline", box: [LEFT, LABELS - 8, WIDTH, 2 * LANE + 44], drag });
  }

  /**
   * Return the three rows of buttons: values, playback and training, and navigation.
   * @param {string[]} people
   * @returns {WristButton[][]}
   */
  #buttons(people) {
    const { session, commands, actions } = this;
    const { labelling, blind, values, model } = session;
    const { clock } = session.playback;
    /** @type {(name: string, argument?: number) => () => void} */
    const run = (name, argument) => () => session.afterSelection(() => commands[name]?.(argument));
    /** @type {WristButton[]} */
    const moves = commands.skip
      ? [
          ["Skip", run("skip")],
          ["End queue", run("list")],
        ]
      : [
          ["Previous", run("recording", -1)],
          ["Next", run("recording", 1)],
          ["Label next", blind ? null : run("queue")],
        ];
    if (people.length > 1) moves.push(["Person", run("person", 1)]);
    /** @type {WristButton[]} */
    const valueButtons = values.map((name, value) => {
      const press = (/** @type {Controller} */ hand) => actions.applyValue(value, hand);
      return [name, press, colourOf(value), textColourOn(value)];
    });
    return [
      [
        ...valueButtons,
        ["Clear", commands.skip ? null : (hand) => actions.applyValue(null, hand)],
        ["Stop", labelling.live.held ? run("stop") : null],
      ],
      [
        [clock.playing ? "Pause" : "Play", run("play")],
        [`${clock.speed}×`, () => clock.setSpeed({ 0.5: 1, 1: 2 }[clock.speed] ?? 0.5)],
        ["Undo", run("undo")],
        ["Disagrees", model?.disagreements.length ? run("disagreement", 1) : null],
        ["Train", run("train"), COLOURS.accent, COLOURS.paper],
      ],
      [...moves, ["Help", actions.help], ["Leave VR", () => this.headset.leave()]],
    ];
  }

  /**
   * Return the position of a time on the panel, in pixels.
   * @param {number} time
   */
  #x(time) {
    return LEFT + WIDTH * Math.min(time / (this.session.playback.clock.duration || 1), 1);
  }

  /** @type {(range: Range, top: number, height: number) => Box} */
  #box = ({ start, end }, top, height) => [
    this.#x(start),
    top,
    Math.max(this.#x(end) - this.#x(start), end - start < 0.5 ? 5 : 1),
    height,
  ];

  /**
   * Lay a 3D shape over a box of the panel, `lift` metres in front. Things that move in every frame
   * are drawn this way, so that the panel need not be painted again.
   * @param {ThreeObject} shape
   * @param {Box} box
   * @param {number} lift
   */
  #lay(shape, [x, y, width, height], lift) {
    const { panel } = this;
    shape.position.fromArray(panel.offsetOf(x + width / 2, y + height / 2, lift));
    shape.scale.set(width * panel.scale, height * panel.scale, 1e-4);
  }
}
