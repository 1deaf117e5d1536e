// The crowd seen from above. Dragging people shows what the character would do if they stood there.

import { keepDrawn } from "../../controls/canvas.js";
import { button, make, setText } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { CHARACTER } from "../../playback/motion.js";
import { framingOf } from "../../scene/cameras.js";
import { SELECTED_COLOUR } from "../../scene/person.js";
import { CHARACTER_COLOUR, ZONES } from "../../scene/recording-scene.js";
import { anglesOf, DEGREE, wrapAngle, yawOf } from "../../scene/vectors.js";
import { moved } from "./crowd-scene.js";
import { ENGAGED_SCORE, shortNames } from "./crowd-state.js";

/** @import { Draw, Theme } from "../../controls/canvas.js" */
/** @import { CrowdState } from "./crowd-state.js" */
/** @typedef {{name: string, x: number, z: number, yaw: number | null}} Spot A place on the floor in metres, with a yaw in radians. */

const [HALF_VIEW, VIEW_METRES] = [35 * DEGREE, 4.5];
/** The radius of a person's circle, and the length of the line that they face along, in pixels. */
const [BODY_RADIUS, FACING_LINE] = [9, 19];
const DRAG_HINT = "Drag a person to move them. To turn them, drag the line that points from them.";
const KEY_HINT = "Arrow keys move the chosen person. Shift+← and Shift+→ turn them.";
const MOVED_HINT = "This shows what the character would do. The recording is not changed.";
const TURN_DEGREES = 15;
/** @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * Build the plan, and the row of hints under it.
 * @param {CrowdState} crowdState
 * @param {AbortSignal} signal
 */
export function crowdPlan(crowdState, signal) {
  const { session } = crowdState;
  const { playback } = session;
  const about = `The crowd from above. ${KEY_HINT}`;
  const canvas = make("canvas", "wb-crowd-plan", {
    role: "application",
    "aria-label": about,
    tabIndex: 0,
  });
  const hint = make("small", "wb-grow");
  const back = button(
    "Put back",
    "Put everyone back where they were recorded",
    () => crowdState.putBack(),
    "wb-small",
  );
  let [centre, radius, scale] = [[0, 0, 0], 3, 1];
  /** @type {((x: number, z: number) => void) | null} */
  let dragging = null;

  /**
   * Return where an actor stands at the playhead after `move`, or null if they are not tracked.
   * @param {string} name
   * @returns {Spot | null}
   */
  function spotOf(name, move = crowdState.moves.get(name)) {
    /** @param {string} part */
    const pose = (part) =>
      playback.motion?.pose(playback.motion.trackOf(name, part), playback.clock.time) ?? null;
    const head = pose("head");
    const [face, chest] = [head, pose("torso")].map((one) => moved(one, head, move));
    const [first, second] = name === CHARACTER ? [chest, face] : [face, chest];
    const rotation = first?.rotation ?? second?.rotation;
    if (!face) return null;
    const [x, , z] = face.position;
    return { name, x, z, yaw: rotation ? yawOf(rotation) : null };
  }
  const spots = () =>
    crowdState.at(playback.clock.time).people.flatMap(({ name }) => spotOf(name) ?? []);

  const redraw = keepDrawn(canvas, draw, signal);
  /** @type {Draw} */
  function draw(ctx, width, height, theme) {
    scale = Math.min(width, height) / (2 * radius);
    ctx.translate(width / 2 - centre[0] * scale, height / 2 - centre[2] * scale);
    const painter = new PlanPainter(ctx, theme, scale);
    const [moment, character] = [crowdState.at(playback.clock.time), spotOf(CHARACTER)];
    for (const piece of playback.motion?.room?.furniture ?? []) painter.furniture(piece);
    if (character)
      painter.character(character, moment.turn, moment.target ? spotOf(moment.target) : null);
    const names = shortNames(crowdState.recordingGaze?.people ?? []);
    for (const { name, score } of moment.people) {
      const spot = spotOf(name);
      if (spot) painter.person(spot, names.get(name) ?? "", score, name === session.labels.actor);
    }
    // The canvas has no elements, so this tells tests and tools where the chosen person is.
    const chosenSpot = spotOf(session.labels.actor);
    canvas.dataset.chosen = chosenSpot
      ? `${width / 2 + (chosenSpot.x - centre[0]) * scale} ${height / 2 + (chosenSpot.z - centre[2]) * scale}`
      : "";
  }

  /** @type {(name: string, x: number, z: number) => void} */
  const moveTo = (name, x, z) => {
    const [recorded, now, character] = [spotOf(name, [0, 0, 0]), spotOf(name), spotOf(CHARACTER)];
    if (!recorded || !now) return;
    // The person keeps their angle to the character, so that only their position changes.
    const bearingChange = character ? bearing({ x, z }, character) - bearing(now, character) : 0;
    const turned = (crowdState.moves.get(name)?.[2] ?? 0) * DEGREE + bearingChange;
    crowdState.move(name, [x - recorded.x, z - recorded.z, wrapAngle(turned) / DEGREE]);
  };
  /** @type {(spot: Spot, x: number, z: number) => void} */
  const turnTowards = (spot, x, z) => {
    const [across = 0, along = 0] = crowdState.moves.get(spot.name) ?? [];
    const turned = bearing(spot, { x, z }) - (spotOf(spot.name, [0, 0, 0])?.yaw ?? 0);
    crowdState.move(spot.name, [across, along, wrapAngle(turned) / DEGREE]);
  };
  /** @param {PointerEvent} event */
  const hitTest = ({ offsetX, offsetY }) => {
    const x = centre[0] + (offsetX - canvas.clientWidth / 2) / scale;
    const z = centre[2] + (offsetY - canvas.clientHeight / 2) / scale;
    const [nearest] = spots()
      .map((spot) => ({ spot, pixels: Math.hypot(spot.x - x, spot.z - z) * scale }))
      .sort((a, b) => a.pixels - b.pixels);
    const turning = nearest?.pixels > BODY_RADIUS + 2 && nearest.spot.yaw !== null;
    return { x, z, spot: nearest?.pixels <= FACING_LINE + 5 ? nearest.spot : null, turning };
  };

  canvas.onpointerdown = (event) => {
    const { spot, turning } = hitTest(event);
    if (!spot || event.button) return;
    playback.clock.pause();
    if (spot.name !== session.labels.actor) session.select({ actor: spot.name });
    dragging = turning ? (x, z) => turnTowards(spot, x, z) : (x, z) => moveTo(spot.name, x, z);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const { x, z, spot, turning } = hitTest(event);
    if (dragging) dragging(x, z);
    else canvas.style.cursor = spot ? (turning ? "crosshair" : "grab") : "";
  };
  canvas.onlostpointercapture = () => (dragging = null);
  canvas.onkeydown = (event) => {
    const nudge = NUDGES[event.key];
    const chosenSpot = spots().find(({ name }) => name === session.labels.actor);
    if (!nudge || !chosenSpot) return;
    const { name, x, z } = chosenSpot;
    const [across = 0, along = 0, turned = 0] = crowdState.moves.get(name) ?? [];
    const yaw = wrapAngle((turned - TURN_DEGREES * nudge[0]) * DEGREE);
    if (event.shiftKey) crowdState.move(name, [across, along, yaw / DEGREE]);
    else moveTo(name, x + nudge[0] / 5, z + nudge[1] / 5);
    event.preventDefault();
    event.stopPropagation();
  };

  function fitToRecording() {
    if (playback.motion) ({ centre, radius } = framingOf(playback.motion, playback.person));
    radius += 0.6;
  }
  function show() {
    back.hidden = !crowdState.moves.size;
    const howToMove = canvas.matches(":focus-visible") ? KEY_HINT : DRAG_HINT;
    setText(hint, back.hidden ? howToMove : MOVED_HINT);
    redraw();
  }
  canvas.onfocus = canvas.onblur = show;
  playback.watch("motion", fitToRecording, signal);
  playback.clock.on("time", redraw, signal);
  session.on("labels", redraw, signal);
  crowdState.watch("change", show, signal);
  return [canvas, make("div", "wb-row wb-plan-hint", hint, back)];
}

/**
 * Return the yaw from one place on the floor towards another, in radians.
 * @type {(from: {x: number, z: number}, to: {x: number, z: number}) => number}
 */
const bearing = (from, to) => anglesOf([to.x - from.x, 0, to.z - from.z])[0];

/** Draws the parts of the plan, from positions in metres. */
class PlanPainter {
  /**
   * @param {CanvasRenderingContext2D} ctx
   * @param {Theme} theme
   * @param {number} scale Pixels per metre.
   */
  constructor(ctx, theme, scale) {
    this.ctx = ctx;
    this.theme = theme;
    this.scale = scale;
    Object.assign(ctx, { font: theme.font, textAlign: "center", textBaseline: "middle" });
  }

  /**
   * Draw a piece of furniture.
   * @param {{position: number[], size: number[], turn: number}} piece
   */
  furniture({ position, size, turn }) {
    const { ctx, scale } = this;
    ctx.save();
    ctx.translate(position[0] * scale, position[2] * scale);
    ctx.rotate(-turn * DEGREE);
    ctx.fillStyle = this.theme.line;
    ctx.fillRect((-size[0] * scale) / 2, (-size[2] * scale) / 2, size[0] * scale, size[2] * scale);
    ctx.restore();
  }

  /**
   * Draw the character, with its field of view, its distance zones and a line along its gaze.
   * @param {Spot} character
   * @param {number[] | null} angles The gaze's angles in degrees, with the eyes' yaw first.
   * @param {Spot | null} target
   */
  character(character, angles, target) {
    const { ctx, scale } = this;
    const [x, y] = [character.x * scale, character.z * scale];
    const ahead = -Math.PI / 2 - (character.yaw ?? 0);
    Object.assign(ctx, {
      fillStyle: CHARACTER_COLOUR,
      strokeStyle: CHARACTER_COLOUR,
      globalAlpha: 0.1,
      lineWidth: 1,
    });
    ctx.beginPath();
    ctx.moveTo(x, y);
    ctx.arc(x, y, VIEW_METRES * scale, ahead - HALF_VIEW, ahead + HALF_VIEW);
    ctx.fill();
    for (const zone of ZONES) {
      const radius = zone * scale;
      ctx.globalAlpha = 0.45;
      ctx.stroke(this.#circle(character, radius));
      Object.assign(ctx, { globalAlpha: 1, fillStyle: this.theme.soft });
      const [dx, dy] = [radius * Math.cos(ahead + 0.9), radius * Math.sin(ahead + 0.9)];
      if (radius > 30) ctx.fillText(`${zone} m`, x + dx, y + dy);
    }
    Object.assign(ctx, { fillStyle: CHARACTER_COLOUR, lineWidth: 2 });
    const reach = target
      ? Math.hypot(target.x - character.x, target.z - character.z) * scale
      : FACING_LINE;
    ctx.stroke(this.#ray(character, angles ? angles[0] * DEGREE : (character.yaw ?? 0), reach));
    ctx.fill(this.#circle(character, BODY_RADIUS - 1));
  }

  /**
   * Draw a person as a circle, which is coloured if they count as engaged.
   * @param {Spot} spot
   * @param {string} name
   * @param {number} score
   * @param {boolean} chosen
   */
  person(spot, name, score, chosen) {
    const { ctx, theme, scale } = this;
    const engaged = score >= ENGAGED_SCORE;
    ctx.strokeStyle = chosen ? SELECTED_COLOUR : theme.soft;
    ctx.lineWidth = chosen ? 3 : 1.5;
    if (spot.yaw !== null) ctx.stroke(this.#ray(spot, spot.yaw, FACING_LINE));
    ctx.fillStyle = engaged ? colourOf(1) : theme.paper;
    ctx.fill(this.#circle(spot, BODY_RADIUS));
    ctx.stroke(this.#circle(spot, BODY_RADIUS));
    ctx.fillStyle = engaged ? "#15181d" : theme.ink;
    ctx.fillText(name, spot.x * scale, spot.z * scale + 0.5, 2 * BODY_RADIUS - 3);
  }

  /** @type {(spot: Spot, pixels: number) => Path2D} */
  #circle = ({ x, z }, pixels) => {
    const path = new Path2D();
    path.arc(x * this.scale, z * this.scale, pixels, 0, 2 * Math.PI);
    return path;
  };

  /** @type {(spot: Spot, yaw: number, pixels: number) => Path2D} */
  #ray = ({ x, z }, yaw, pixels) =>
    new Path2D(
      `M${x * this.scale} ${z * this.scale}l${-pixels * Math.sin(yaw)} ${-pixels * Math.cos(yaw)}`,
    );
}
