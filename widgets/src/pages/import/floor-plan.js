// The room from above, where the character is placed by hand.

import { keepDrawn } from "../../controls/canvas.js";
import { make, say } from "../../controls/dom.js";
import { FOLLOWED } from "../../scene/person.js";
import { HERS } from "../../scene/recording-scene.js";

/** @import { Tab } from "./page.js" */
/** @import { Mapping } from "./log-import.js" */

const DRAG_METRES = 0.25;

/**
 * @param {Tab} tab
 * @param {(changes: Mapping) => void} change
 */
export function floorPlan({ remote, ask, signal }, change) {
  const canvas = make("canvas", "wb-plan", { "aria-label": "The room from above", role: "img" });
  const hint = make("small", "");
  const element = make("div", "wb-stack wb-tight", {}, canvas, hint);
  /** @type {{at: number[], towards: number[] | null} | null} */
  let placing = null;
  let scale = 1;

  const redraw = keepDrawn(
    canvas,
    (pen, width, height, theme) => {
      /** @type {{people: number[][], character: number[] | null}} */
      const { people, character } = remote.get("shown").plan ?? { people: [] };
      const far = [...people, character ?? [0, 0]].map(
        ([x, z]) => Math.max(Math.abs(x) * (height / width), Math.abs(z)) + 0.6,
      );
      scale = height / 2 / Math.max(3, ...far);
      pen.translate(width / 2, height / 2);
      /** @type {(from: number[], by: number[], colour: string, alpha: number) => void} */
      const line = ([x, z], [dx, dz], colour, alpha) => {
        Object.assign(pen, { strokeStyle: colour, globalAlpha: alpha });
        pen.stroke(new Path2D(`M${x * scale} ${z * scale}l${dx * scale} ${dz * scale}`));
      };
      /** @type {(at: number[], radius: number, colour: string) => void} */
      const dot = ([x, z], radius, colour) => {
        Object.assign(pen, { fillStyle: colour, globalAlpha: 1 });
        pen.beginPath();
        pen.arc(x * scale, z * scale, radius, 0, 2 * Math.PI);
        pen.fill();
      };
      const reach = Math.ceil(width / scale);
      for (let metre = -reach; scale > 4 && metre <= reach; metre += 1) {
        line([metre, -reach], [0, 2 * reach], theme.line, 1);
        line([-reach, metre], [2 * reach, 0], theme.line, 1);
      }
      for (const [x, z, dx, dz] of people) line([x, z], [3 * dx, 3 * dz], FOLLOWED, 0.06);
      for (const point of people) dot(point, 1.5, FOLLOWED);
      const her = placing?.at ?? character;
      if (!her) return;
      const aim = placing ? (placing.towards ?? her).map((n, i) => n - her[i]) : her.slice(2);
      pen.lineWidth = 2;
      line(her, aim, HERS, 1);
      dot(her, 6, HERS);
      pen.lineWidth = 1;
    },
    signal,
  );

  /** @param {PointerEvent} event */
  const under = ({ offsetX, offsetY }) => [
    (offsetX - canvas.clientWidth / 2) / scale,
    (offsetY - canvas.clientHeight / 2) / scale,
  ];
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    placing = { at: under(event), towards: null };
    redraw();
  };
  canvas.onpointermove = (event) => {
    if (!placing || !canvas.hasPointerCapture(event.pointerId)) return;
    const [[x, z], to] = [placing.at, under(event)];
    placing.towards = Math.hypot(to[0] - x, to[1] - z) > DRAG_METRES ? to : null;
    redraw();
  };
  canvas.onpointerup = async () => {
    const place = placing && (await ask("place", placing));
    if (place) change(place);
  };
  remote.watch(
    "shown",
    () => {
      const { plan } = remote.get("shown");
      placing = null;
      element.hidden = !plan;
      const state = plan?.character
        ? "Click to move her"
        : "She was not logged. Click to place her";
      say(
        hint,
        `${state}, or drag to turn her too. Rays show where the person looked; a square is 1 m.`,
      );
      redraw();
    },
    signal,
  );
  return element;
}
