// The crowd from above, where people can be dragged about.

import { keepDrawn } from "../../controls/canvas.js";
import { button, make, say } from "../../controls/dom.js";
import { colourOf } from "../../controls/palette.js";
import { CHARACTER } from "../../playback/motion.js";
import { framingOf } from "../../scene/cameras.js";
import { FOLLOWED } from "../../scene/person.js";
import { HERS, ZONES } from "../../scene/recording-scene.js";
import { anglesOf, wrap, yawOf } from "../../scene/vectors.js";
import { moved } from "./crowd-scene.js";
import { ENGAGED, shortNames } from "./crowd-state.js";

/** @import { Theme } from "../../controls/canvas.js" */
/** @import { CrowdState } from "./crowd-state.js" */
/** @typedef {{name: string, x: number, z: number, yaw: number | null}} Spot */

const [HALF_VIEW, VIEW_METRES] = [(35 * Math.PI) / 180, 4.5];
const [BODY, NOSE] = [9, 19];
const DEGREES = 180 / Math.PI;
/** @type {Record<string, number[]>} */
const NUDGES = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * @param {CrowdState} crowding
 * @param {AbortSignal} signal
 */
export function crowdPlan(crowding, signal) {
  const { session } = crowding;
  const { playback } = session;
  const about = "The crowd from above. The arrow keys move the chosen person";
  const canvas = make("canvas", "wb-crowd-plan", { role: "img", "aria-label": about, tabIndex: 0 });
  const hint = make("small", "wb-grow");
  const back = button("Put back", "Put everyone back", () => crowding.putBack(), "wb-small");
  let [centre, radius, scale] = [[0, 0, 0], 3, 1];
  /** @type {((x: number, z: number) => void) | null} */
  let dragging = null;

  /**
   * @param {string} name
   * @returns {Spot | null}
   */
  function spotOf(name, move = crowding.moves.get(name)) {
    /** @param {string} part */
    const pose = (part) =>
      playback.motion?.pose(playback.motion.trackOf(name, part), playback.clock.time) ?? null;
    const head = pose("head");
    const [face, chest] = [head, pose("torso")].map((one) => moved(one, head, move));
    const [first, second] = name === CHARACTER ? [chest, face] : [face, chest];
    const rotation = first?.rotation ?? second?.rotation;
    if (!face) return null;
    return {
      name,
      x: face.position[0],
      z: face.position[2],
      yaw: rotation ? yawOf(rotation) : null,
    };
  }
  const spots = () =>
    crowding.at(playback.clock.time).people.flatMap(({ name }) => spotOf(name) ?? []);

  const redraw = keepDrawn(
    canvas,
    (pen, width, height, theme) => {
      scale = Math.min(width, height) / (2 * radius);
      pen.translate(width / 2 - centre[0] * scale, height / 2 - centre[2] * scale);
      const sketch = new Sketch(pen, theme, scale);
      const [moment, her] = [crowding.at(playback.clock.time), spotOf(CHARACTER)];
      for (const piece of playback.motion?.room?.furniture ?? []) sketch.furniture(piece);
      if (her) sketch.character(her, moment.turn, moment.target ? spotOf(moment.target) : null);
      const names = shortNames(crowding.watched?.people ?? []);
      for (const { name, score } of moment.people) {
        const spot = spotOf(name);
        if (spot) sketch.person(spot, names.get(name) ?? "", score, name === session.labels.actor);
      }
      // The canvas has no elements, so this tells tests and tools where the chosen person is.
      const own = spotOf(session.labels.actor);
      canvas.dataset.chosen = own
        ? `${width / 2 + (own.x - centre[0]) * scale} ${height / 2 + (own.z - centre[2]) * scale}`
        : "";
    },
    signal,
  );

  /** @type {(name: string, x: number, z: number) => void} */
  const carry = (name, x, z) => {
    const [home, now, her] = [spotOf(name, [0, 0, 0]), spotOf(name), spotOf(CHARACTER)];
    if (!home || !now) return;
    // They keep their angle to her, so that only where they stand changes.
    const swing = her ? towards({ x, z }, her) - towards(now, her) : 0;
    const turned = (crowding.moves.get(name)?.[2] ?? 0) / DEGREES + swing;
    crowding.move(name, [x - home.x, z - home.z, wrap(turned) * DEGREES]);
  };
  /** @type {(spot: Spot, x: number, z: number) => void} */
  const face = (spot, x, z) => {
    const [across = 0, along = 0] = crowding.moves.get(spot.name) ?? [];
    const turned = towards(spot, { x, z }) - (spotOf(spot.name, [0, 0, 0])?.yaw ?? 0);
    crowding.move(spot.name, [across, along, wrap(turned) * DEGREES]);
  };
  /** @param {PointerEvent} event */
  const under = ({ offsetX, offsetY }) => {
    const x = centre[0] + (offsetX - canvas.clientWidth / 2) / scale;
    const z = centre[2] + (offsetY - canvas.clientHeight / 2) / scale;
    const [nearest] = spots()
      .map((spot) => ({ spot, pixels: Math.hypot(spot.x - x, spot.z - z) * scale }))
      .sort((a, b) => a.pixels - b.pixels);
    const turning = nearest?.pixels > BODY + 2 && nearest.spot.yaw !== null;
    return { x, z, spot: nearest?.pixels <= NOSE + 5 ? nearest.spot : null, turning };
  };

  canvas.onpointerdown = (event) => {
    const { spot, turning } = under(event);
    if (!spot || event.button) return;
    playback.clock.pause();
    if (spot.name !== session.labels.actor) session.select({ actor: spot.name });
    dragging = turning ? (x, z) => face(spot, x, z) : (x, z) => carry(spot.name, x, z);
    canvas.setPointerCapture(event.pointerId);
  };
  canvas.onpointermove = (event) => {
    const { x, z, spot, turning } = under(event);
    if (dragging) dragging(x, z);
    else canvas.style.cursor = spot ? (turning ? "crosshair" : "grab") : "";
  };
  canvas.onlostpointercapture = () => (dragging = null);
  canvas.onkeydown = (event) => {
    const [nudge, own] = [
      NUDGES[event.key],
      spots().find(({ name }) => name === session.labels.actor),
    ];
    if (!nudge || !own) return;
    carry(own.name, own.x + nudge[0] / 5, own.z + nudge[1] / 5);
    event.preventDefault();
    event.stopPropagation();
  };

  playback.watch(
    "motion",
    () => {
      if (playback.motion) ({ centre, radius } = framingOf(playback.motion, playback.person));
      radius += 0.6;
    },
    signal,
  );
  playback.clock.on("time", redraw, signal);
  session.on("labels", redraw, signal);
  crowding.watch(
    "change",
    () => {
      back.hidden = !crowding.moves.size;
      say(
        hint,
        back.hidden
          ? "Drag a person, or turn them by the nose."
          : "What she would do. Nothing is saved.",
      );
      redraw();
    },
    signal,
  );
  return [canvas, make("div", "wb-row wb-plan-hint", {}, hint, back)];
}

/** @type {(from: {x: number, z: number}, to: {x: number, z: number}) => number} */
const towards = (from, to) => anglesOf([to.x - from.x, 0, to.z - from.z])[0];

class Sketch {
  /**
   * @param {CanvasRenderingContext2D} pen
   * @param {Theme} theme
   * @param {number} scale Pixels a metre.
   */
  constructor(pen, theme, scale) {
    this.pen = pen;
    this.theme = theme;
    this.scale = scale;
    Object.assign(pen, { font: theme.font, textAlign: "center", textBaseline: "middle" });
  }

  /** @param {{position: number[], size: number[], turn: number}} piece */
  furniture({ position, size, turn }) {
    const { pen, scale } = this;
    pen.save();
    pen.translate(position[0] * scale, position[2] * scale);
    pen.rotate(-turn / DEGREES);
    pen.fillStyle = this.theme.line;
    pen.fillRect((-size[0] * scale) / 2, (-size[2] * scale) / 2, size[0] * scale, size[2] * scale);
    pen.restore();
  }

  /**
   * @param {Spot} her
   * @param {number[] | null} angles
   * @param {Spot | null} target
   */
  character(her, angles, target) {
    const { pen, scale } = this;
    const ahead = -Math.PI / 2 - (her.yaw ?? 0);
    Object.assign(pen, { fillStyle: HERS, strokeStyle: HERS, globalAlpha: 0.1, lineWidth: 1 });
    pen.beginPath();
    pen.moveTo(her.x * scale, her.z * scale);
    pen.arc(
      her.x * scale,
      her.z * scale,
      VIEW_METRES * scale,
      ahead - HALF_VIEW,
      ahead + HALF_VIEW,
    );
    pen.fill();
    for (const zone of ZONES) {
      pen.globalAlpha = 0.45;
      pen.stroke(this.#circle(her, zone * scale));
      pen.globalAlpha = 0.9;
      if (zone * scale > 30)
        pen.fillText(
          `${zone} m`,
          (her.x + zone * Math.cos(ahead + 0.9)) * scale,
          (her.z + zone * Math.sin(ahead + 0.9)) * scale,
        );
    }
    Object.assign(pen, { globalAlpha: 1, lineWidth: 2 });
    const reach = target ? Math.hypot(target.x - her.x, target.z - her.z) * scale : NOSE;
    pen.stroke(this.#ray(her, angles ? angles[0] / DEGREES : (her.yaw ?? 0), reach));
    pen.fill(this.#circle(her, BODY - 1));
  }

  /**
   * @param {Spot} spot
   * @param {string} name
   * @param {number} score
   * @param {boolean} chosen
   */
  person(spot, name, score, chosen) {
    const { pen, theme, scale } = this;
    const keen = score >= ENGAGED;
    Object.assign(pen, {
      strokeStyle: chosen ? FOLLOWED : theme.soft,
      lineWidth: chosen ? 3 : 1.5,
    });
    if (spot.yaw !== null) pen.stroke(this.#ray(spot, spot.yaw, NOSE));
    pen.fillStyle = keen ? colourOf(1) : theme.paper;
    pen.fill(this.#circle(spot, BODY));
    pen.stroke(this.#circle(spot, BODY));
    pen.fillStyle = keen ? "#15181d" : theme.ink;
    pen.fillText(name, spot.x * scale, spot.z * scale + 0.5, 2 * BODY - 3);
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
