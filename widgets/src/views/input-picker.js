// The Train panel's controls for further inputs: the zones and signals to use, and whom relations are to.

import { dropdown, fill, make, setOptions, setText } from "../controls/dom.js";
import { field, rebuild, tickBox } from "../controls/fields.js";

/** @import { Details } from "../kernel/contract.js" */
/** @import { OfferedInputs } from "../kernel/messages.js" */
/** @import { Session } from "../state/session.js" */
/** @import { Frame } from "./frame.js" */

const PARTNERS = new Map([
  ["", "Automatic"],
  ["character", "The character"],
  ["nearest", "The nearest person"],
]);
const ZONES =
  "Tick a zone to tell the model whether a person is in it, how far from it they are, and whether they look at it.";
const NO_ZONES = "There are no zones yet. Draw one on the Import page, under Zones.";
const NO_SIGNALS =
  "These recordings have no signals. A signal is an extra column of a log, such as a button press. You can keep such columns when you import.";

/**
 * Create a section that unfolds. It asks what is on offer only then, as that reads every recording.
 * @param {Frame} frame
 * @param {Session} session
 */
export function inputPicker({ signal }, session) {
  const [body, problem] = [make("fieldset", "wb-stack wb-tight"), make("p", "wb-problem")];
  const element = make(
    "details",
    "wb-inputs",
    make("summary", "wb-soft", "Zones, signals and partner"),
    problem,
    body,
  );
  /** @type {OfferedInputs | null} */
  let offered = null;
  /** @param {Error} error */
  const failed = ({ message }) => (setText(problem, message), show());
  /** @param {Details<"TrainState", "choose input">} change */
  const choose = (change) =>
    session.trainLink.ask("choose input", change).then(() => setText(problem, ""), failed);
  const partner = dropdown("Partner", (partner) => choose({ partner }));
  const partnerField = field(
    "Partner",
    partner,
    "The model measures how each person stands and moves relative to the character or person that you choose here",
  );

  /** @param {string} name */
  function signalBox(name) {
    const text = name === "gaze" ? "eye gaze" : name.replace(/^event:/, "event: ");
    const box = tickBox(text, session.inputs.signals.includes(name), (on) =>
      choose({ signal: [name, on] }),
    );
    box.input.setAttribute("aria-label", text);
    return box;
  }

  /** @param {string} name */
  function zoneBox(name) {
    const box = tickBox(name, session.inputs.zones.includes(name), (on) =>
      choose({ zone: [name, on] }),
    );
    box.input.setAttribute("aria-label", `zone ${name}`);
    return box;
  }

  function show() {
    if (!offered) return fill(body, make("small", "", "Reading the recordings…"));
    const { inputs, overview } = session;
    const partners = [...new Set(["", "character", ...offered.partners, inputs.partner])];
    setOptions(partner, partners, inputs.partner, (name) => PARTNERS.get(name) ?? name);
    const boxes = [...new Set([...offered.signals, ...inputs.signals])].map(signalBox);
    const hint = make(
      "small",
      "",
      boxes.length
        ? "Tick the signals (extra columns of your logs) that the model may use."
        : NO_SIGNALS,
    );
    const zones = offered.zones.map(zoneBox);
    const zoneParts = [make("small", "", zones.length ? ZONES : NO_ZONES), ...zones];
    const others = [partners.length > 2 && partnerField, hint, ...boxes];
    const parts = zones.length ? [...zoneParts, ...others] : [...others, ...zoneParts];
    rebuild(body, () => fill(body, ...parts));
    body.disabled = overview.readOnly;
  }

  async function refresh() {
    if (!element.open) return;
    show();
    offered = (await session.trainLink.ask("offered inputs").catch(failed)) ?? offered;
    show();
  }
  element.ontoggle = refresh;
  const changes = () => `${session.changes.recordings} ${session.changes.assets}`;
  session.onChange("changes", changes, refresh, signal);
  session.on("inputs", show, signal);
  const isBusy = () => session.training.busy;
  session.onChange("training", isBusy, () => isBusy() && (element.open = false), signal);
  return element;
}
