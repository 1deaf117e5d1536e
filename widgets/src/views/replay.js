// The 3D replay of a recording, with its cameras, switches and Enter VR button.

import {
  button,
  buttonGroup,
  download,
  failureMessage,
  icon,
  make,
  onResize,
  setPressed,
  setText,
} from "../controls/dom.js";
import { SKY, setValueColours } from "../controls/palette.js";
import { transportBar } from "../playback/transport.js";
import {
  CAMERA_MODES,
  fitShadows,
  followPerson,
  framingOf,
  resetCamera,
} from "../scene/cameras.js";
import { Insets } from "../scene/insets.js";
import { RecordingScene, ZONES } from "../scene/recording-scene.js";
import { Shapes } from "../scene/shapes.js";
import { openBridge } from "../scene/three-bridge.js";
import { heldText } from "../timeline/live-labeller.js";
import { avatarLayer } from "../world/avatar-layer.js";
import { applyCut } from "../world/cutaway.js";
import { levelLayer } from "../world/level-layer.js";
import { videoLayer } from "../world/video-layer.js";
import { zoneLayer } from "../world/zone-layer.js";
import { entryButton } from "../xr/entry-button.js";
import { playbackFrame } from "./frame.js";
import { labelInHeadset } from "./vr-labelling.js";

/** @import { Options, SceneModifier } from "../scene/recording-scene.js" */
/** @import { Frame, View } from "./frame.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Bridge, HasViewport } from "../scene/three-bridge.js" */
/** @import { LayerHost } from "../world/layer.js" */
/** @typedef {Pick<LayerHost, "currentScene" | "tools" | "shapes" | "camera" | "redraw" | "options">} ReplayHandle The parts of a replay that its layers and labelling in VR use. */

const LAYERS = [levelLayer, avatarLayer, zoneLayer, videoLayer];

/** @type {[keyof Options, string, string][]} */
const SWITCHES = [
  ["views", "Views", "Show what the person and the character see"],
  ["gaze", "Gaze", "Show where the heads point"],
  [
    "rings",
    "Distance",
    `Show rings around the character at ${ZONES.join(" m, ")} m (the social distances that Edward Hall described)`,
  ],
  ["context", "Room", "Show the room or level, props and subtitles. The model sees none of them"],
];

/**
 * Render the `Replay` widget: a replay with its own playback controls.
 * @param {View<"Replay">} view
 */
export async function render(view) {
  const { model } = view;
  const [frame, session] = await playbackFrame(view, "wb-alone wb-replay-alone");
  const save = () => frame.commands.picture?.();
  const bar = transportBar(frame);
  bar.append(button(icon("download"), "Save this view as a PNG", save, "wb-quiet"));
  frame.root.style.height = `${model.get("_height")}px`;
  frame.root.append(await replay(frame, model, session), bar);
}

/**
 * Create the replay's element. If WebGL cannot start, the element holds a message that says so.
 * @template {string} [T="_viewport"]
 * @param {Frame} frame
 * @param {HasViewport<T>} model
 * @param {Session | null} session
 * @param {object} [options]
 * @param {boolean} [options.views] Whether it starts with the insets on.
 * @param {string} [options.camera] The camera that it starts with.
 * @param {T} [options.stage] The trait that holds the viewport, if it is not `_viewport`.
 * @param {SceneModifier} [options.modifier]
 * @param {((host: LayerHost) => unknown)[]} [options.layers] What else to draw, besides the usual layers.
 */
export async function replay(
  frame,
  model,
  session,
  { views = true, camera = CAMERA_MODES[0], stage, modifier, layers = [] } = {},
) {
  const element = make("div", "wb-replay");
  const trait = stage ?? /** @type {T} */ ("_viewport");
  try {
    const bridge = await openBridge(model, trait, frame.signal);
    const handle = show(frame, bridge, element, { views, camera, modifier });
    const { playback, signal } = frame;
    const host = { ...handle, bridge, element, session, playback, signal };
    // A canvas has no child elements to inspect, so this lets tests and tools ask what is drawn.
    Object.assign(element, { layerHost: host });
    await Promise.all([...LAYERS, ...layers].map((layer) => layer(host)));
    if (session) {
      const enter = entryButton(frame.root, bridge, frame.signal, (headset) =>
        labelInHeadset(headset, frame, session, handle),
      );
      handle.tools.append(make("div", "wb-segments", enter));
    }
  } catch (error) {
    const text = `The 3D replay could not start. Is WebGL switched off in this browser? (${error})`;
    element.append(failureMessage(text));
  }
  if (!session) return element;
  const [border, hold] = heldValueBorder();
  const showHeld = () => hold(session.labelling.live.held, session.values);
  session.labelling.watch("change", showHeld, frame.signal);
  element.append(untrackedNotice(frame), border);
  return element;
}

/**
 * Draw the current recording in `element`, and keep it in step with the clock.
 * @param {Frame} frame
 * @param {Bridge} bridge
 * @param {HTMLElement} element
 * @param {{views: boolean, camera: string, modifier?: SceneModifier}} start
 * @returns {ReplayHandle}
 */
function show({ playback, commands, signal }, bridge, element, { views, camera, modifier }) {
  const { clock } = playback;
  const shapes = new Shapes(bridge.three);
  const insets = new Insets(bridge.three);
  const subtitle = make("div", "wb-subtitle");
  /** @type {Options} */
  const options = { context: true, gaze: false, rings: false, views };
  /** @type {RecordingScene | null} */
  let recordingScene = null;
  let mode = camera;
  let hasLevel = false;
  /** @type {[number, number]} */
  let size = [0, 0];

  const modes = buttonGroup(CAMERA_MODES, setMode, (name) => `${name} camera (C)`);
  const switches = SWITCHES.map(([option, name, title]) =>
    button(name, title, () => {
      options[option] = !options[option];
      refresh();
    }),
  );
  const groups = [modes.buttons, switches].map((group) => make("div", "wb-segments", ...group));
  const tools = make("div", "wb-replay-tools", ...groups);

  function refresh() {
    const { motion } = playback;
    modes.mark(mode);
    switches.forEach((control, i) => setPressed(control, !!options[SWITCHES[i][0]]));
    switches[3].hidden = !(
      hasLevel ||
      motion?.room ||
      motion?.props.length ||
      motion?.subtitles.length
    );
    tools.hidden = !motion;
    insets.element.hidden = !options.views || !motion;
    bridge.redraw();
  }

  /** @param {string} name */
  function setMode(name) {
    mode = name;
    aimAt();
    refresh();
  }

  /** @param {{start: number, end: number}} [range] */
  function aimAt(range) {
    if (playback.motion)
      resetCamera(bridge, mode, framingOf(playback.motion, playback.person, range));
  }

  function rebuild() {
    const { motion, person } = playback;
    recordingScene?.remove();
    recordingScene = null;
    if (motion) {
      const room = motion.room && Math.hypot(motion.room.size[0], motion.room.size[2]) / 2;
      const reach = room ?? Math.max(framingOf(motion, person).reach, motion.floor);
      recordingScene = new RecordingScene(shapes, bridge.root, motion, person, reach, modifier);
      fitShadows(bridge, reach);
    }
    refresh();
  }

  // Posing waits for the draw, so a frame is posed once however often the clock moves.
  bridge.on("beforeRender", () => {
    setText(
      subtitle,
      options.context && recordingScene ? recordingScene.motion.subtitleAt(clock.time) : "",
    );
    if (!recordingScene) return;
    recordingScene.show(clock.time, options);
    if (mode === "Follow") followPerson(bridge, recordingScene.motion, playback.person, clock.time);
    recordingScene.room.seenFrom(bridge.camera.position.toArray());
  });
  bridge.on("afterRender", (scene, renderer) => {
    // The insets, like a headset, see the level whole.
    applyCut(null);
    if (recordingScene && options.views)
      insets.draw(scene, renderer, recordingScene, playback.person, clock.time);
    if (recordingScene) modifier?.updateOverlay(recordingScene, bridge, ...size);
    element.dataset.recording = recordingScene?.motion.name ?? "";
  });

  playback.watch("motion", () => (rebuild(), setMode(mode)), signal);
  playback.on("person", rebuild, signal);
  playback.world.level.then((level) =>
    level.watch("shown", () => ((hasLevel = !!level.get("shown").file), refresh()), signal),
  );
  playback.on("focus", aimAt, signal);
  let visible = false;
  const redraw = () => visible && !playback.inHeadset && bridge.redraw();
  clock.on("time state", redraw, signal);
  modifier?.events.on("change", redraw, signal);
  commands.camera = () =>
    setMode(CAMERA_MODES[(CAMERA_MODES.indexOf(mode) + 1) % CAMERA_MODES.length]);
  commands.picture = () => {
    const picture = document.createElement("canvas");
    const drawn = bridge.drawNow();
    const context = Object.assign(picture, { width: drawn.width, height: drawn.height }).getContext(
      "2d",
    );
    if (!context) return;
    context.fillStyle = SKY;
    context.fillRect(0, 0, drawn.width, drawn.height);
    context.drawImage(drawn, 0, 0);
    picture.toBlob((file) => download(`replay at ${clock.time.toFixed(1)} s.png`, file));
  };
  function resize() {
    size = [element.clientWidth, element.clientHeight];
    visible = Math.min(...size) > 0;
    if (visible) bridge.resize(...size);
  }
  onResize(element, resize, signal);
  signal.addEventListener("abort", () => {
    recordingScene?.remove();
    shapes.dispose();
  });
  element.append(bridge.element, modifier?.element ?? "", insets.element, tools, subtitle);
  return { currentScene: () => recordingScene, options, tools, shapes, camera: () => mode, redraw };
}

/**
 * Create the notice that explains why the person is missing from a paused replay.
 * @param {Frame} frame
 */
function untrackedNotice({ playback, signal }) {
  const { clock } = playback;
  /** @type {number | undefined} */
  let next;
  const text = make("span");
  const title = "Go to the next moment at which the person's head is tracked";
  const skip = button("Go to where tracking starts", title, () => {
    // The button is about to be hidden, and the page's keys work only while it has the focus.
    /** @type {HTMLElement | null} */ (element.closest("[tabindex]"))?.focus();
    clock.seek(next ?? clock.time);
  });
  const element = make("div", "wb-untracked", text, skip);
  function update() {
    const { motion, person } = playback;
    const head = motion?.trackOf(person, "head");
    element.hidden = true;
    if (clock.playing || !motion || head === undefined || motion.pose(head, clock.time)) return;
    next = motion.nextTracked(head, clock.time);
    const when = next === undefined ? "in the rest of this recording" : "at this moment";
    setText(text, `The person's head is not tracked ${when}.`);
    [element.hidden, skip.hidden] = [false, next === undefined];
  }
  playback.watch("motion person", update, signal);
  clock.on("time state", update, signal);
  return element;
}

/**
 * Create a border for the replay in the colour of the held value, since the user is looking at the
 * replay and not at the toolbar.
 * @returns {[HTMLElement, (held: {value: number | null} | null, values: string[]) => void]} The
 *   border, and a function that updates it.
 */
export function heldValueBorder() {
  const name = make("span");
  const element = make("div", "wb-held", name);
  return [
    element,
    (held, values) => {
      element.hidden = !held;
      if (!held) return;
      setText(name, heldText(held, values));
      setValueColours(element, held.value);
    },
  ];
}
