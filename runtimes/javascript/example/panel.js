// The example's panel, which works the players, the recorder, the link and the character.

/** @import * as BodyLanguage from "../body-language.js" */
/** @import { RecordedPlayer } from "./recorded-player.js" */

const LACKS_NAMED = 4;
/** These are kept for this tab only, so that the live link carries on after a reload. */
const [ADDRESS_KEY, PARTICIPANT_KEY] = ["body-language-address", "body-language-participant"];

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLInputElement & HTMLCanvasElement} */ (document.getElementById(id));
}

/**
 * @param {string} tag
 * @param {(string | Node)[]} children
 */
export function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function setText(id, text) {
  if (element(id).textContent !== text) element(id).textContent = text;
}

/**
 * @param {string} problemId The element in which to show the message if `action` fails.
 * @param {() => unknown} action
 * @returns {(event?: Event) => Promise<void>} A handler for a button or a form.
 */
function handler(problemId, action) {
  return async (event) => {
    event?.preventDefault();
    setText(problemId, "");
    try {
      await action();
    } catch (error) {
      setText(problemId, /** @type {Error} */ (error).message);
    }
  };
}

/** @returns {string | undefined} "recording", "script" or "keys". */
export function playerChoice() {
  return element("player").querySelector(":checked")?.getAttribute("value") ?? undefined;
}

/** @param {string} text */
export function showCaption(text) {
  element("caption").hidden = false;
  setText("caption", text);
}

/** @param {Error} error */
export function showNoDetector({ message }) {
  setText("detector-problem", `${message} You can still record, and use the live link.`);
  return null;
}

/** @param {BodyLanguage.SelfTestResult} result */
export function showSelfTest({ passed, message }) {
  setText("self-test", message);
  element("self-test").classList.toggle("problem", !passed);
}

/**
 * Say what the chosen player lacks, if anything.
 * @param {string[]} lacked The names of the parts and signals.
 * @param {string} advice
 */
export function showLacked(lacked, advice) {
  const names = lacked.slice(0, LACKS_NAMED).map((name) => name.replaceAll("_", " "));
  if (lacked.length > LACKS_NAMED) names.push(`${lacked.length - LACKS_NAMED} more`);
  const text =
    `The model reads things that this player does not have: ${new Intl.ListFormat("en-GB").format(names)}. ` +
    `The model may never fire, or may fire wrongly. ${advice}`;
  setText("player-problem", lacked.length ? text : "");
}

/**
 * Offer the recording as a player, and choose it.
 * @param {RecordedPlayer} player
 * @param {(time: number) => void} seek
 */
export function connectRecording({ recording, duration }, seek) {
  const { name, person, actors, isCut, peopleLeftOut } = recording;
  const isAlone = actors.every((actor) => [person, "character"].includes(actor.name));
  const sentences = [
    `This is “${name}”.`,
    isAlone ? "" : `The answers are about “${person}”, who is blue.`,
    isCut ? `The recording is long, so the example stops at ${clockText(duration)}.` : "",
    peopleLeftOut ? `The detector follows 32 people, so ${peopleLeftOut} more are left out.` : "",
  ];
  setText("replay-about", sentences.filter(Boolean).join(" "));
  const slider = element("replay-time");
  slider.max = String(duration);
  slider.oninput = () => seek(slider.valueAsNumber);
  element("recording-choice").hidden = false;
  element("recording-choice").click();
}

/** @param {RecordedPlayer} player */
export function showReplayTime({ time, duration }) {
  element("replay-time").valueAsNumber = time;
  setText("replay-clock", `${clockText(Math.min(time, duration))} / ${clockText(duration)}`);
}

/** @param {number} seconds */
export function clockText(seconds) {
  return `${Math.floor(seconds / 60)}:${String(Math.floor(seconds % 60)).padStart(2, "0")}`;
}

/**
 * @param {BodyLanguage.WebSocketLink} link
 * @param {BodyLanguage.BrowserRecorder} recorder
 */
export function showFrame(link, recorder) {
  element("detector-problem").hidden = element("self-test").hidden = link.isAnswering;
  setText("record", recorder.isRecording ? `Stop (${Math.floor(recorder.seconds)} s)` : "Record");
  // A recording says whether its player is simulated, so the choice cannot change meanwhile.
  element("player").disabled = recorder.isRecording;
}

/**
 * @param {BodyLanguage.BrowserRecorder} recorder
 * @param {() => Record<string, string>} metadata Gives the fields other than the participant.
 */
export function connectRecorder(recorder, metadata) {
  /** @type {(action: () => unknown) => (event?: Event) => Promise<void>} */
  const listAfter = (action) =>
    handler("recording-problem", async () => {
      await action();
      element("recordings").replaceChildren(...(await recorder.recordings()).map(row));
    });

  /** @param {BodyLanguage.StoredRecording} recording */
  function row(recording) {
    const { name, seconds, isFinished } = recording;
    const [download, remove] = [make("button", "Download"), make("button", "Delete")];
    download.onclick = listAfter(() => recorder.download(recording));
    remove.onclick = listAfter(() => confirm(`Delete ${name}?`) && recorder.delete(recording));
    const length = make("small", `${seconds.toFixed(1)} s${isFinished ? "" : ", unfinished"}`);
    return make("li", make("span", name, length), download, remove);
  }

  const start = () => recorder.start({ participant: element("participant").value, ...metadata() });
  const [begin, end] = [handler("recording-problem", start), listAfter(() => recorder.stop())];
  element("record").onclick = () => (recorder.isRecording ? end() : begin());
  recorder.onProblem = async ({ message }) => {
    await end();
    setText("recording-problem", message);
  };
  end();
}

/** @param {BodyLanguage.WebSocketLink} link */
export function connectLink(link) {
  const [address, participant] = [element("address"), element("participant")];
  link.onStatus = ({ state, message }) => {
    setText("link-status", message);
    setText("connect", state === "off" ? "Connect" : "Disconnect");
    address.readOnly = state !== "off";
  };
  link.onStatus(link.status);
  participant.onchange = handler("link-problem", () => {
    link.participant = participant.value.trim();
    sessionStorage.setItem(PARTICIPANT_KEY, link.participant);
  });
  element("link").onsubmit = handler("link-problem", () => {
    if (link.status.state === "off") link.connect(address.value);
    else link.disconnect();
    sessionStorage.setItem(ADDRESS_KEY, address.readOnly ? address.value : "");
  });
  handler("link-problem", () => {
    link.participant = participant.value = sessionStorage.getItem(PARTICIPANT_KEY) ?? "";
    address.value = sessionStorage.getItem(ADDRESS_KEY) ?? "";
    if (address.value) link.connect(address.value);
  })();
}

/** @param {(name: string) => Promise<BodyLanguage.Policy>} load Shows the named character. */
export function connectTaughtCharacter(load) {
  const show = handler("taught-problem", async () => {
    const name = element("character").value.trim();
    if (!name) throw new Error("Give the name of a file in the package's characters folder.");
    showPolicy(await load(name.replace(/\.(json|glb)$/, "")));
  });
  element("taught").onsubmit = show;
  element("character").value = new URLSearchParams(location.search).get("character") ?? "";
  if (element("character").value) show();
}

/** @param {BodyLanguage.Policy} policy */
function showPolicy(policy) {
  const fields = Object.entries(policy.situations).map(([name, choices]) => {
    const select = document.createElement("select");
    select.append(...choices.map((choice) => new Option(choice, choice)));
    select.onchange = () => policy.setSituation(name, select.value);
    return make("label", name, select);
  });
  element("situation").replaceChildren(...fields);
  const behaviours = new Map();
  policy.on("behaviour", ({ name, choice }) => {
    behaviours.set(name, `${name}: ${choice}`);
    setText("behaviours", [...behaviours.values()].join(" · "));
  });
}
