// The Audience page's room panel: the seating plan, noises, silence, looks, connections and saving.

import {
  button,
  download,
  dropdown,
  fill,
  icon,
  make,
  setOptions,
  setPressed,
  setText,
} from "../../controls/dom.js";
import { choice, field, numberBox, slider, textBox, tickBox } from "../../controls/fields.js";
import { openOnArrowKeys } from "../../controls/focus.js";
import { openForm, readChosenFile } from "../../controls/form-dialog.js";
import { percent } from "../../controls/formatting.js";
import { clamp } from "../../scene/vectors.js";
import { LOOK_OPTIONS } from "./appearances.js";
import { listen } from "./microphone.js";
import { fold } from "./settings-panel.js";

/** @import { AudienceState } from "./audience-state.js" */

const [USUAL, MARKED] = ["its usual place", "the marked place"];
const MAX_MODEL_MEGABYTES = 5;
/** In a larger audience, the plan's seats are too small to show a number. */
const MAX_NUMBERED_SEATS = 30;
const MARK_STEP_METRES = 0.5;
/** @type {Record<string, number[]>} */
const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
const PLAN_HINTS = {
  pointer:
    "Click seats to choose which members the sliders affect. Click the floor to set where a noise comes from.",
  floor: "The arrow keys move the place that a noise comes from. Press Tab to reach the seats.",
  seat: "The arrow keys go from seat to seat. Press Space to choose a member for the sliders to affect.",
};

/**
 * Build the panel at the left of the Audience page.
 * @param {HTMLElement} root
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
export function roomPanel(root, audienceState, signal) {
  const place = dropdown("Where", (name) => {
    if (name !== MARKED) audienceState.place = name === USUAL ? "" : name;
    audienceState.emit("change");
  });
  function showPlace() {
    const now = Array.isArray(audienceState.place) ? MARKED : audienceState.place || USUAL;
    setOptions(place, [...new Set([USUAL, ...Object.keys(audienceState.scene.places), now])], now);
  }
  audienceState.on("change", showPlace, signal);
  /** @type {(key: string, name: string, event: string) => HTMLElement} */
  const event = (key, name, event) =>
    button(
      [make("kbd", "", key), name],
      `Make the noise of a ${event}, and see who turns to look`,
      () => audienceState.startEvent(event),
      "wb-grow",
    );
  const looks = Object.entries(LOOK_OPTIONS).map(([key, choices]) => {
    const options = Object.entries(choices).map(([name, value]) => [value, name]);
    const list = choice(`Their ${key}`, [["", `${key}…`], ...options], "", (value) => {
      audienceState.emit("looks", { [key]: value });
      list.value = "";
    });
    return openOnArrowKeys(list);
  });
  const shuffle = button("Shuffle", "", () => audienceState.emit("looks", null));
  return make(
    "section",
    "wb-stack wb-left-panel",
    { "aria-label": "Room" },
    button("New run…", "Start again with another room or another audience", () =>
      openNewRun(root, audienceState),
    ),
    ...seatPlan(audienceState, signal),
    make("div", "wb-row wb-tight", event("D", "Door", "door"), event("P", "Phone", "phone")),
    make("label", "wb-row", "At", place),
    ...silenceControls(audienceState, signal),
    fold("Looks", make("div", "wb-presets", ...looks, shuffle)),
    fold("Detector and engine", ...connectionControls(audienceState, signal)),
    fold("Save", ...saveButtons(audienceState)),
  );
}

/**
 * Build the plan of the seats, seen from above with the speaker at the bottom, and a hint under it.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
function seatPlan(audienceState, signal) {
  const properties = { role: "group", "aria-label": "Seating plan", tabIndex: 0 };
  const [plan, mark] = [make("div", "wb-seats", properties), make("b", "wb-problem", "×")];
  const hint = make("small", "", PLAN_HINTS.pointer);
  /** @type {HTMLElement[]} */
  let seats = [];
  /** @type {(element: HTMLElement, x: number, z: number) => HTMLElement} */
  const position = (element, x, z) => {
    const [width, , depth] = audienceState.scene.room.size;
    element.style.left = `${50 + (100 * x) / width}%`;
    element.style.top = `${50 + (100 * z) / depth}%`;
    return element;
  };
  function build() {
    const { scene } = audienceState;
    const many = scene.seats.length > MAX_NUMBERED_SEATS;
    seats = scene.seats.map(([x, , z], n) => {
      const seat = button(many ? "" : String(n + 1), `Member ${n + 1}`, () => {
        const { chosen } = audienceState;
        audienceState.choose(chosen.delete(n) ? chosen : [...chosen, n]);
      });
      seat.tabIndex = n ? -1 : 0;
      return position(seat, x, z);
    });
    plan.classList.toggle("wb-many", many);
    const [doorX, doorZ] = scene.places.door;
    const speaker = position(make("small", "", "speaker"), 0, scene.speaker[2]);
    const door = position(make("small", "", "door"), 0.82 * doorX, doorZ);
    fill(plan, speaker, door, ...seats, mark);
  }
  /** Return the x and z of the place where noises are made, or nothing if none is chosen. */
  function markedPlace() {
    const { place, scene } = audienceState;
    return Array.isArray(place) ? place : (scene.places[place] ?? []);
  }
  function show() {
    const [x, z] = markedPlace();
    seats.forEach((seat, n) => setPressed(seat, audienceState.chosen.has(n)));
    position(mark, x, z).hidden = x === undefined;
  }
  plan.onclick = ({ target, offsetX, offsetY }) => {
    if (target !== plan) return;
    const [width, , depth] = audienceState.scene.room.size;
    const x = (offsetX / plan.clientWidth - 0.5) * width;
    const z = (offsetY / plan.clientHeight - 0.5) * depth;
    audienceState.place = [x, z];
    audienceState.emit("change");
  };
  plan.onkeydown = (event) => {
    const [across, along] = ARROWS[event.key] ?? [];
    if (across === undefined) return;
    event.preventDefault();
    if (event.target === plan) {
      const [[width, , depth], [x = 0, z = 0]] = [audienceState.scene.room.size, markedPlace()];
      audienceState.place = [
        clamp(x + across * MARK_STEP_METRES, -width / 2, width / 2),
        clamp(z + along * MARK_STEP_METRES, -depth / 2, depth / 2),
      ];
      return audienceState.emit("change");
    }
    const next = seats[seats.findIndex((seat) => seat === event.target) + across - along];
    if (!next) return;
    for (const seat of seats) seat.tabIndex = seat === next ? 0 : -1;
    next.focus();
  };
  function showHint() {
    const forSeat = plan.querySelector(":focus-visible") ? "seat" : "pointer";
    setText(hint, PLAN_HINTS[plan.matches(":focus-visible") ? "floor" : forSeat]);
  }
  for (const type of ["focusin", "focusout"]) plan.addEventListener(type, showHint);
  audienceState.on("run", build, signal);
  audienceState.on("change", show, signal);
  return [plan, hint];
}

/**
 * Build the controls that say whether the speaker is silent: a button, and the microphone.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
function silenceControls(audienceState, signal) {
  const { silent } = audienceState;
  const silenceHint = "During a long silence, members lose interest until the speaker talks again";
  const key = button([make("kbd", "", "S"), "The speaker is silent"], silenceHint, () =>
    audienceState.toggleSilence(),
  );
  const level = make("progress", "", { max: 1, "aria-label": "Microphone level" });
  let [listening, minLevel] = [new AbortController(), 0.3];
  const threshold = slider("silent below", [0, 1], 0.01, (value) =>
    threshold.show((minLevel = value)),
  );
  const meter = make("div", "wb-stack wb-tight wb-loudness", level, threshold.element);
  meter.hidden = true;
  /** @type {(loudness: number, quiet: boolean) => void} */
  const onLevel = (loudness, quiet) => {
    level.value = loudness;
    if (silent.microphone !== (silent.microphone = quiet)) audienceState.emit("change");
  };
  const microphone = tickBox("Detect silence by microphone", false, (on) => {
    listening.abort();
    [listening, meter.hidden] = [new AbortController(), !on];
    if (!on) return onLevel(0, false);
    audienceState.session.clearError("microphone");
    listen(onLevel, () => minLevel, listening.signal).catch(({ message }) => {
      microphone.click();
      audienceState.session.showError(`The microphone could not be used. ${message}`, "microphone");
    });
  });
  microphone.title = "Only the loudness is measured. No sound is stored or sent.";
  threshold.show(minLevel);
  signal.addEventListener("abort", () => listening.abort());
  audienceState.on("change", () => setPressed(key, silent.key || silent.microphone), signal);
  return [key, microphone, meter];
}

/**
 * Build the controls that make the audience react to a detector, and send its postures over OSC.
 * @param {AudienceState} audienceState
 * @param {AbortSignal} signal
 */
function connectionControls(audienceState, signal) {
  const model = dropdown("Follow a detector", (title) =>
    audienceState.ask("follow", { model: title || null }),
  );
  /** @param {string} address */
  const sendTo = (address) => audienceState.ask("send to", { address });
  const address = textBox("Send over OSC to", "", sendTo, "A port, such as 9000");
  const sending =
    "To show this audience in your game engine, type the port on which the engine receives OSC messages. For another computer, write host:port.";
  const status = make("small", "wb-engagement");
  let modelsVersion = -1;
  async function list() {
    if (modelsVersion === (modelsVersion = audienceState.session.changes.models)) return;
    const titles = new Set(["", ...((await audienceState.ask("models")) ?? []), model.value]);
    setOptions(model, [...titles], model.value, (title) =>
      title ? `Follow ${title}` : "Follow no detector",
    );
  }
  function show() {
    const { engagement } = audienceState;
    const hint =
      "The audience becomes more positive when the model detects that you are engaged. The model sees how your head moves in the Speaker view or in the headset.";
    setText(
      status,
      engagement === null ? hint : `The speaker seems ${percent(engagement)} engaged.`,
    );
  }
  function reconnect() {
    if (model.value) audienceState.ask("follow", { model: model.value });
    if (address.value) sendTo(address.value.trim());
  }
  audienceState.session.watch("changes", list, signal);
  audienceState.on("change", show, signal);
  audienceState.on("run", reconnect, signal);
  return [model, status, make("small", "", sending), address];
}

/**
 * Build the buttons that download the run as tables or animation, or save it in the project.
 * @param {AudienceState} audienceState
 */
function saveButtons(audienceState) {
  const { session } = audienceState;
  /** @type {(what: "postures" | "log", text: string, hint: string) => HTMLElement} */
  const table = (what, text, hint) =>
    button([icon("download"), text], hint, async () =>
      download(`audience-${what}.csv`, await audienceState.save(what)),
    );
  const clipsHint = "Download the postures as glTF animation clips, on a humanoid skeleton";
  const clips = button([icon("download"), "Clips"], clipsHint, async () =>
    download("audience.glb", await audienceState.ask("clips")),
  );
  const scheduleHint =
    "Download a file that lists where each member sits, and when they play each clip";
  const schedule = button([icon("download"), "Schedule"], scheduleHint, async () =>
    download("audience-schedule.json", await audienceState.save("schedule")),
  );
  async function saveRecording() {
    audienceState.toggle(false);
    const name = await audienceState.save("record");
    if (name) session.notify(`Saved “${name}”. You can open it on the Label page.`);
  }
  async function addAttitudes() {
    const notice = "On the Label page, you can now label each part of the posture.";
    if ((await audienceState.ask("add posture attitudes")) !== undefined) session.notify(notice);
  }
  const recordHint = "Add this run to the project, so that you can label it";
  const record = button("Save as a recording", recordHint, saveRecording);
  const codingHint = "Add an attitude for each part of a posture, so that you can label postures";
  const coding = button("Add attitudes for coding", codingHint, addAttitudes);
  record.disabled = coding.disabled = session.overview.readOnly;
  const postures = table("postures", "Postures", "Download each member's postures as a table");
  const log = table("log", "Log", "Download a table of the changes and events in this run");
  return [postures, log, clips, schedule, record, coding];
}

/**
 * Open the dialog that starts a new run, with another room, size, seed or model.
 * @param {HTMLElement} root
 * @param {AudienceState} audienceState
 */
function openNewRun(root, audienceState) {
  const { scene, facts } = audienceState;
  const rooms = facts.rooms.map((name) => [name]);
  const room = choice("Room", rooms, scene.name);
  const members = numberBox("Members", null, () => {}, "as usual for the room");
  const seed = numberBox("Seed", scene.seed, () => {});
  const file = make("input", "", { type: "file", accept: ".json", "aria-label": "Model" });
  const warning = "The current run will be lost, so save it first if you want to keep it.";
  async function begin() {
    const model = await readChosenFile(file, MAX_MODEL_MEGABYTES);
    audienceState.choose([]);
    const details = {
      preset: audienceState.setting,
      room: room.value,
      members: members.value ? members.valueAsNumber : null,
      seed: seed.valueAsNumber || 0,
    };
    // Pause first, or a step of the old run could reach the new one.
    audienceState.toggle(false);
    await audienceState.remote.link.ask("begin", details, model);
  }
  const content = [
    field("Room", room),
    field("Members", members),
    field("Seed", seed),
    make(
      "small",
      "",
      "The members are chosen at random from this seed. Change it to get different people.",
    ),
    field("Your own model", file),
    make("small", "", "This is optional. An audience model file sets how the members behave."),
    audienceState.poses.length > 1 && make("small", "", warning),
  ];
  openForm(root, "New run", "Begin", begin, ...content).form.classList.add("wb-wide-form");
}
