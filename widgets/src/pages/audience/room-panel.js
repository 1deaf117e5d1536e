// The room: its plan, events in it, the speaker's silence, looks, and links to other things.

import { openDialog } from "../../controls/dialog.js";
import {
  button,
  download,
  dropdown,
  fill,
  icon,
  make,
  offer,
  press,
  say,
} from "../../controls/dom.js";
import { choice, field, numberBox, slider, textBox, tickBox } from "../../controls/fields.js";
import { percent } from "../../controls/formatting.js";
import { WARDROBE } from "./appearances.js";
import { fold } from "./dials-panel.js";
import { listen } from "./microphone.js";

/** @import { AudienceState } from "./audience-state.js" */
/** @typedef {(change: Record<string, string> | null) => void} Dress With null, all looks are dealt again. */

const [USUAL, MARKED] = ["its usual place", "the marked place"];
const MOST_BYTES = 5e6;

/**
 * @param {HTMLElement} root
 * @param {AudienceState} rehearsal
 * @param {Dress} dress
 * @param {AbortSignal} signal
 */
export function roomPanel(root, rehearsal, dress, signal) {
  const place = dropdown("Where", (name) => {
    if (name !== MARKED) rehearsal.place = name === USUAL ? "" : name;
    rehearsal.emit("change");
  });
  rehearsal.on(
    "change",
    () => {
      const now = Array.isArray(rehearsal.place) ? MARKED : rehearsal.place || USUAL;
      offer(place, [...new Set([USUAL, ...Object.keys(rehearsal.scene.places), now])], now);
    },
    signal,
  );
  /** @type {(key: string, name: string, event: string) => HTMLElement} */
  const event = (key, name, event) =>
    button([make("kbd", "", {}, key), name], "", () => rehearsal.happen(event), "wb-grow");
  const looks = Object.entries(WARDROBE).map(([key, choices]) => {
    const list = choice(
      `Their ${key}`,
      [["", `${key}…`], ...Object.entries(choices).map(([name, value]) => [value, name])],
      "",
      (value) => {
        dress({ [key]: value });
        list.value = "";
      },
    );
    return list;
  });
  return make(
    "section",
    "wb-stack wb-teach-panel",
    { "aria-label": "Room" },
    button("New run…", "Choose a room, a seed or a model", () => newRun(root, rehearsal)),
    seatPlan(rehearsal, signal),
    make("small", "", {}, "Click members to choose them, or the floor to mark a place."),
    make("div", "wb-row wb-tight", {}, event("D", "Door", "door"), event("P", "Phone", "phone")),
    make("label", "wb-row", {}, "At", place),
    ...silence(rehearsal, signal),
    fold(
      "Looks",
      false,
      make(
        "div",
        "wb-presets",
        {},
        ...looks,
        button("Shuffle", "", () => dress(null)),
      ),
    ),
    fold("Detector and engine", false, ...links(rehearsal, signal)),
    fold("Save", false, ...saving(rehearsal)),
  );
}

/**
 * Seen from above, with the speaker at the bottom.
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
function seatPlan(rehearsal, signal) {
  const [plan, mark] = [make("div", "wb-seats"), make("b", "wb-problem", {}, "×")];
  /** @type {HTMLElement[]} */
  let seats = [];
  /** @type {(element: HTMLElement, x: number, z: number) => HTMLElement} */
  const put = (element, x, z) => {
    const [width, , depth] = rehearsal.scene.room.size;
    Object.assign(element.style, {
      left: `${50 + (100 * x) / width}%`,
      top: `${50 + (100 * z) / depth}%`,
    });
    return element;
  };
  function build() {
    const { scene } = rehearsal;
    seats = scene.seats.map(([x, , z], n) => {
      const toggle = () =>
        rehearsal.choose(rehearsal.chosen.delete(n) ? rehearsal.chosen : [...rehearsal.chosen, n]);
      return put(
        Object.assign(
          button(scene.seats.length > 30 ? "" : String(n + 1), `Member ${n + 1}`, toggle),
          { tabIndex: -1 },
        ),
        x,
        z,
      );
    });
    plan.classList.toggle("wb-many", seats.length > 30);
    const [doorX, doorZ] = scene.places.door;
    fill(
      plan,
      put(make("small", "", {}, "speaker"), 0, scene.speaker[2]),
      put(make("small", "", {}, "door"), 0.82 * doorX, doorZ),
      ...seats,
      mark,
    );
  }
  function show() {
    const { place, scene, chosen } = rehearsal;
    const [x, z] = Array.isArray(place) ? place : (scene.places[place] ?? []);
    seats.forEach((seat, n) => press(seat, chosen.has(n)));
    put(mark, x, z).hidden = x === undefined;
  }
  plan.onclick = ({ target, offsetX, offsetY }) => {
    if (target !== plan) return;
    const [width, , depth] = rehearsal.scene.room.size;
    rehearsal.place = [
      (offsetX / plan.clientWidth - 0.5) * width,
      (offsetY / plan.clientHeight - 0.5) * depth,
    ];
    rehearsal.emit("change");
  };
  rehearsal.on("run", build, signal);
  rehearsal.on("change", show, signal);
  return plan;
}

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
function silence(rehearsal, signal) {
  const { silent } = rehearsal;
  const key = button([make("kbd", "", {}, "S"), "The speaker is silent"], "", () =>
    toggleSilence(rehearsal),
  );
  const level = make("progress", "", { max: 1, "aria-label": "Microphone level" });
  let [listening, least] = [new AbortController(), 0.3];
  const threshold = slider("silent below", [0, 1], 0.01, (value) =>
    threshold.show((least = value)),
  );
  const meter = make(
    "div",
    "wb-stack wb-tight wb-loudness",
    { hidden: true },
    level,
    threshold.element,
  );
  /** @type {(loudness: number, quiet: boolean) => void} */
  const heard = (loudness, quiet) => {
    level.value = loudness;
    if (silent.microphone !== (silent.microphone = quiet)) rehearsal.emit("change");
  };
  const microphone = tickBox("Tell from the microphone", false, (on) => {
    listening.abort();
    [listening, meter.hidden] = [new AbortController(), !on];
    if (!on) return heard(0, false);
    rehearsal.session.clearError("microphone");
    listen(heard, () => least, listening.signal).catch(({ message }) => {
      microphone.click();
      rehearsal.session.showError(`The microphone could not be used. ${message}`, "microphone");
    });
  });
  microphone.title = "Only its level is read. No sound is stored or sent.";
  threshold.show(least);
  signal.addEventListener("abort", () => listening.abort());
  rehearsal.on("change", () => press(key, silent.key || silent.microphone), signal);
  return [key, microphone, meter];
}

/** @param {AudienceState} rehearsal */
export function toggleSilence(rehearsal) {
  rehearsal.silent.key = !rehearsal.silent.key;
  rehearsal.emit("change");
}

/**
 * @param {AudienceState} rehearsal
 * @param {AbortSignal} signal
 */
function links(rehearsal, signal) {
  const model = dropdown("Follow a detector", (title) =>
    rehearsal.ask("follow", { model: title || null }),
  );
  const address = textBox(
    "Send over OSC to",
    "",
    (text) => rehearsal.ask("send to", { address: text }),
    "Send over OSC to [host:]port",
  );
  const status = make("small", "wb-engagement");
  let known = -1;
  async function list() {
    if (known === (known = rehearsal.session.changes.models)) return;
    const titles = new Set(["", ...((await rehearsal.ask("models")) ?? []), model.value]);
    offer(model, [...titles], model.value, (title) =>
      title ? `Follow ${title}` : "Follow no detector",
    );
  }
  function show() {
    const idle =
      "They warm as it says that you are engaged. It sees your head in the Speaker view or the headset.";
    say(
      status,
      rehearsal.engagement === null
        ? idle
        : `The speaker seems ${percent(rehearsal.engagement)} engaged.`,
    );
  }
  function again() {
    if (model.value) rehearsal.ask("follow", { model: model.value });
    if (address.value) rehearsal.ask("send to", { address: address.value.trim() });
  }
  rehearsal.session.watch("changes", list, signal);
  rehearsal.on("change", show, signal);
  rehearsal.on("run", again, signal);
  return [model, status, address];
}

/** @param {AudienceState} rehearsal */
function saving(rehearsal) {
  const { session } = rehearsal;
  /** @type {(what: string, text: string) => HTMLElement} */
  const table = (what, text) =>
    button([icon("download"), text], "", async () => {
      const bytes = await rehearsal.ask(what);
      if (bytes) download(`audience-${what}.csv`, bytes);
    });
  const record = button(
    "Save as a recording",
    "Add this run to the project, to label it",
    async () => {
      rehearsal.toggle(false);
      const name = await rehearsal.ask("record");
      if (name) session.emit("notice", `Saved “${name}”, which is on the Label page.`, false);
    },
  );
  const coding = button(
    "Add attitudes for coding",
    "One for each part of the posture code",
    async () => {
      if ((await rehearsal.ask("coding")) !== undefined)
        session.emit(
          "notice",
          "The Label page now has an attitude for each part of a posture.",
          false,
        );
    },
  );
  record.disabled = coding.disabled = session.overview.readOnly;
  return [table("postures", "Postures"), table("log", "Log"), record, coding];
}

/**
 * @param {HTMLElement} root
 * @param {AudienceState} rehearsal
 */
function newRun(root, rehearsal) {
  const { scene, facts } = rehearsal;
  const room = choice(
    "Room",
    facts.rooms.map((name) => [name]),
    scene.name,
    () => {},
  );
  const [members, seed] = [
    numberBox("Members", null, () => {}, "as usual for the room"),
    numberBox("Seed", scene.seed, () => {}),
  ];
  const file = make("input", "", { type: "file", accept: ".json", "aria-label": "Model" });
  const problem = make("p", "wb-problem", { role: "alert" });
  const lost =
    rehearsal.poses.length > 1 &&
    make("small", "", {}, "The present run is not kept, so save it first if you want it.");
  const form = make(
    "form",
    "wb-form wb-stack wb-character",
    {},
    field("Room", room),
    field("Members", members),
    field("Seed", seed),
    field("Your own model", file),
    lost,
    problem,
    make("button", "wb-button wb-primary", {}, "Begin"),
  );
  const dialog = openDialog(root, "New run", form);
  form.onsubmit = async (event) => {
    event.preventDefault();
    const [chosen] = file.files ?? [];
    if (chosen?.size > MOST_BYTES) return say(problem, `${chosen.name} is over the limit of 5 MB.`);
    rehearsal.choose([]);
    const details = {
      preset: rehearsal.setting,
      room: room.value,
      members: members.value ? members.valueAsNumber : null,
      seed: seed.valueAsNumber || 0,
    };
    // Or a step of the old run could reach the new one.
    rehearsal.toggle(false);
    rehearsal.remote.link.ask("begin", details, await chosen?.arrayBuffer()).then(
      () => dialog.close(),
      ({ message }) => say(problem, message),
    );
  };
}
