// The room seen from above, on which the user places a character that the log lacks.

import { keepDrawn } from "../../controls/canvas.js";
import { make, setText } from "../../controls/dom.js";
import { SELECTED_COLOUR } from "../../scene/person.js";
import { CHARACTER_COLOUR } from "../../scene/recording-scene.js";

/** @import { Draw } from "../../controls/canvas.js" */
/** @import { Details } from "../../kernel/contract.js" */
/** @import { Mapping } from "./log-import.js" */
/** @import { Tab } from "./page.js" */

/** A shorter drag than this counts as a click. */
const DRAG_METRES = 0.25;

/**
 * Build the plan. Placing the character on it calls `change` with the mapping's new keys.
 * @param {Tab<"LogImportState">} tab
 * @param {(changes: Mapping) => void} change
 */
export function floorPlan({ remote, ask, signal }, change) {
  const canvas = make("canvas", "wb-plan", { "aria-label": "The room from above", role: "img" });
  const hint = make("small");
  const element = make("div", "wb-stack wb-tight", canvas, hint);
  /** @type {Details<"LogImportState", "place"> | null} */
  let placing = null;
  let scale = 1;

  const redraw = keepDrawn(canvas, draw, signal);
  /** @type {Draw} */
  function draw(ctx, width, height, theme) {
    const { people = [], character } = remote.get("shown").plan ?? {};
    const extents = [...people, character ?? [0, 0]].map(
      ([x, z]) => Math.max(Math.abs(x) * (height / width), Math.abs(z)) + 0.6,
    );
    scale = height / 2 / Math.max(3, ...extents);
    ctx.translate(width / 2, height / 2);
    /** @type {(from: number[], by: number[], colour: string, alpha: number) => void} */
    const line = ([x, z], [dx, dz], colour, alpha) => {
      Object.assign(ctx, { strokeStyle: colour, globalAlpha: alpha });
      ctx.stroke(new Path2D(`M${x * scale} ${z * scale}l${dx * scale} ${dz * scale}`));
    };
    /** @type {(at: number[], radius: number, colour: string) => void} */
    const dot = ([x, z], radius, colour) => {
      Object.assign(ctx, { fillStyle: colour, globalAlpha: 1 });
      ctx.beginPath();
      ctx.arc(x * scale, z * scale, radius, 0, 2 * Math.PI);
      ctx.fill();
    };
    const reach = Math.ceil(width / scale);
    for (let metre = -reach; scale > 4 && metre <= reach; metre += 1) {
      line([metre, -reach], [0, 2 * reach], theme.line, 1);
      line([-reach, metre], [2 * reach, 0], theme.line, 1);
    }
    for (const [x, z, dx, dz] of people) line([x, z], [3 * dx, 3 * dz], SELECTED_COLOUR, 0.06);
    for (const point of people) dot(point, 1.5, SELECTED_COLOUR);
    const spot = placing?.at ?? character;
    if (!spot) return;
    const aim = placing ? (placing.towards ?? spot).map((n, i) => n - spot[i]) : spot.slice(2);
    ctx.lineWidth = 2;
    line(spot, aim, CHARACTER_COLOUR, 1);
    dot(spot, 6, CHARACTER_COLOUR);
    ctx.lineWidth = 1;
  }

  /** @param {PointerEvent} event */
  const floorPoint = ({ offsetX, offsetY }) => [
    (offsetX - canvas.clientWidth / 2) / scale,
    (offsetY - canvas.clientHeight / 2) / scale,
  ];
  canvas.onpointerdown = (event) => {
    canvas.setPointerCapture(event.pointerId);
    placing = { at: floorPoint(event), towards: null };
    redraw();
  };
  canvas.onpointermove = (event) => {
    if (!placing || !canvas.hasPointerCapture(event.pointerId)) return;
    const [[x, z], to] = [placing.at, floorPoint(event)];
    placing.towards = Math.hypot(to[0] - x, to[1] - z) > DRAG_METRES ? to : null;
    redraw();
  };
  canvas.onpointerup = async () => {
    const place = placing && (await ask("place", placing));
    if (place) change(place);
  };
  function show() {
    const { plan } = remote.get("shown");
    placing = null;
    element.hidden = !plan;
    const click = plan?.character
      ? "Click the plan to move the character."
      : "The log has no character. Click the plan where the character stood.";
    setText(
      hint,
      `${click} Drag to set which way the character faces, or type a position below. Lines show where the person looked. A square is 1 m wide.`,
    );
    redraw();
  }
  remote.watch("shown", show, signal);
  return element;
}
