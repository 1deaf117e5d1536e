// The list in which the user ticks the avatar's clips that a character plays, beside a preview.

import { button, fill, icon, make, setPressed, setText } from "../../controls/dom.js";
import { choice, tickBox } from "../../controls/fields.js";
import { ActorView } from "../../scene/actor-view.js";
import { AvatarFigure } from "../../world/avatars/avatar-figure.js";
import { openAvatars } from "../../world/avatars.js";
import { ClipBody } from "./bodies.js";

/** @import { ClipSummary } from "../../kernel/messages.js" */
/** @import { AvatarClip } from "../../world/clip-player.js" */
/** @import { TeachState } from "./teach-state.js" */

const ENDINGS = [
  ["loop", "loops"],
  ["hold", "plays once"],
];
const MISSING = "The current avatar does not have this clip.";
const PAUSE_SECONDS = 1;

/**
 * Build the picker. It fails, with the reason, if the character has no avatar with clips.
 * @param {TeachState} teachState
 * @param {{name: string, loop: boolean}[]} current The clips that the character already plays.
 * @param {AbortSignal} signal It aborts when the dialog closes.
 * @returns The element, and `chosen`, which gives each ticked clip's name and `loop` or `hold`.
 */
export async function clipPicker(teachState, current, signal) {
  const { summaries, most } = await teachState.remote.link.ask("offer clips");
  const offered = new Map(summaries.map((summary) => [summary.name, summary]));
  const own = current.map((clip) => ({
    seconds: 0,
    note: MISSING,
    ...offered.get(clip.name),
    ...clip,
  }));
  const others = summaries.filter(({ name }) => !current.some((clip) => clip.name === name));
  const [stage, count] = [make("div", "wb-replay wb-teach-preview"), make("small", "wb-grow")];
  const caption = stage.appendChild(make("div", "wb-subtitle"));
  const preview = openPreview(teachState, stage, signal);
  const rows = [
    ...own.map((clip) => clipRow({ ...clip, suggested: true }, showCount, show)),
    ...others.map((clip) =>
      clipRow({ ...clip, suggested: clip.suggested && !current.length }, showCount, show),
    ),
  ];
  const ticked = () => rows.filter((row) => row.box.checked);

  function showCount() {
    setText(count, `${ticked().length} of ${rows.length} are ticked. The limit is ${most}.`);
    count.classList.toggle("wb-problem", ticked().length > most);
  }
  /** @param {string} name */
  async function show(name) {
    for (const row of rows) setPressed(row.play, row.name === name);
    const loop = rows.find((row) => row.name === name)?.ending.value === "loop";
    setText(caption, name);
    const [clip, scene] = await Promise.all([teachState.loadClip({ name, loop }), preview]);
    if (caption.textContent === name) scene?.show(clip);
  }
  /** @param {boolean} checked */
  function tickAll(checked) {
    for (const { box } of rows) box.checked = checked;
    showCount();
  }
  const list = make("div", "wb-teach-clip-list", { role: "group", "aria-label": "Clips" });
  fill(list, ...rows.map((row) => row.element));
  const all = button("All", "Tick every clip", () => tickAll(true), "wb-small");
  const none = button("None", "Untick every clip", () => tickAll(false), "wb-small");
  const side = make("div", "wb-stack wb-tight", list, make("div", "wb-row", count, all, none));
  showCount();
  show(rows[0].name);
  return {
    element: make("div", "wb-teach-clips", side, stage),
    /** @returns {[string, string][]} */
    chosen: () => ticked().map(({ name, ending }) => [name, ending.value]),
  };
}

/**
 * Build one clip's row, which is ticked if the clip is `suggested`.
 * @param {ClipSummary} clip
 * @param {() => void} onTick
 * @param {(name: string) => void} preview
 */
function clipRow({ name, seconds, loop, suggested, note }, onTick, preview) {
  const tick = tickBox("", suggested, () => (onTick(), preview(name)));
  tick.append(make("span", "", { title: name }, name));
  const play = button(icon("play"), `Preview ${name}`, () => preview(name), "wb-quiet wb-small");
  const ending = choice(`How ${name} plays`, ENDINGS, loop ? "loop" : "hold", () => preview(name));
  const length = make("small", "", note === MISSING ? "" : `${seconds.toFixed(1)} s`);
  const remark = note && make("small", "wb-teach-clip-note", note);
  const element = make("div", "wb-teach-clip", play, tick, length, ending, remark);
  return { name, element, box: tick.input, play, ending };
}

/**
 * Open a 3D view of the avatar in `stage`. The result is undefined if that cannot be done.
 * @param {TeachState} teachState
 * @param {HTMLElement} stage
 * @param {AbortSignal} signal
 */
async function openPreview(teachState, stage, signal) {
  const view = await ActorView.open(teachState.model, stage, signal);
  if (!view) return;
  const avatars = await openAvatars(teachState.session.playback, view.bridge, signal);
  const [avatar] = avatars.of("character");
  if (!avatar) return;
  const figure = new AvatarFigure(avatar, view.shapes, view.bridge.root);
  signal.addEventListener("abort", () => figure.dispose());
  return view.setContent(() => new ClipPreview(view, figure));
}

/** The content of an `ActorView` that plays one clip over and over. */
class ClipPreview {
  fitted = true;
  #age = 0;

  /**
   * @param {ActorView} view
   * @param {AvatarFigure} figure
   */
  constructor(view, figure) {
    this.view = view;
    this.body = new ClipBody(figure, []);
    figure.root.rotation.y = Math.PI + 0.55;
    view.shapes.ground(view.root, "disc", "#c2ab8d", [2.2, 0.08, 2.2], [0, -0.04, 0]);
  }

  /** @param {AvatarClip | null} clip */
  show(clip) {
    [this.body.clips, this.#age] = [[clip], 0];
    this.body.perform([0], true);
    this.view.animate();
  }

  /** @param {number} seconds */
  advance(seconds) {
    const [clip] = this.body.clips;
    this.body.advance(seconds);
    if (clip && !clip.loop && (this.#age += seconds) > clip.seconds + PAUSE_SECONDS)
      this.show(clip);
    return !!clip;
  }

  pose() {
    this.body.pose();
  }

  aim() {
    const away = this.view.distanceFor(2.4, 2.8, 28);
    this.view.setCamera([0, 1 + 0.13 * away, away], [0, 0.8, 0], 1.6, 28);
  }
}
