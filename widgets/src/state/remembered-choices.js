// A reload starts a new kernel. The browser remembers who was labelling what, so that the next key
// or undo does not land on another attitude or another person's edits.

/** @import { VideoLayout } from "../playback/video.js" */
/** @import { Session } from "./session.js" */

/** @typedef {{annotator?: string, code?: string, actor?: string, attitude?: string, blind?: string, open?: boolean, video?: VideoLayout}} Choices A recording is stored by its code, since its name may be a person's. */

/**
 * Restore this tab's choices, and save them from now on. Nothing may be drawn until it resolves,
 * or a blind annotator would see the ordinary page.
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export async function rememberChoices(session, signal) {
  const key = `workbench ${session.overview.path}`;
  /** @type {(storage: Storage) => Choices} */
  const read = (storage) => JSON.parse(storage.getItem(key) ?? "{}");
  const { video } = session.playback;
  try {
    video.setLayout(read(sessionStorage).video ?? read(localStorage).video ?? {});
    await resume(session, choicesToResume(read(sessionStorage), read(localStorage)));
  } catch {
    // Storage is switched off.
    return;
  }
  let wasBlind = !!session.blind;
  /** @param {boolean} open */
  function save(open) {
    const { annotator, recording, actor, attitude } = session.labels;
    const code = session.listed(recording)?.code;
    const choices = { annotator, code, actor, attitude, blind: session.blind, video: video.layout };
    sessionStorage.setItem(key, JSON.stringify({ ...choices, open }));
    // New tabs open blind until a tab leaves blind mode, whatever other tabs do meanwhile.
    if (session.blind || wasBlind || !read(localStorage).blind)
      localStorage.setItem(key, JSON.stringify(choices));
    wasBlind = !!session.blind;
  }
  session.watch("labels blind", () => save(true), signal);
  video.onChange(
    "state",
    () => video.layout,
    () => save(true),
    signal,
  );
  addEventListener("pagehide", () => save(false), { signal });
}

/**
 * Return the choices that a tab starts with: its own, or for a new tab the last made in any tab.
 *
 * A new tab in blind mode may be another annotator's, so it has no name and shows nobody's labels.
 * @param {Choices} own A duplicated tab has those of a tab that is still `open`.
 * @param {Choices} shared
 * @returns {Choices}
 */
export function choicesToResume(own, shared) {
  if (own.annotator && !own.open) return own;
  const last = own.annotator ? own : shared;
  return last.blind ? { blind: last.blind, attitude: last.attitude } : last;
}

/**
 * Send the choices to the kernel, leaving out any that name something the project no longer has.
 * @param {Session} session
 * @param {Choices} choices
 */
async function resume(session, { annotator, code, actor, attitude, blind }) {
  if (!annotator && !blind) return;
  const { recordings, attitudes } = session.overview;
  const found = recordings.find((recording) => recording.code === code);
  await session.request("resume", {
    blind: blind ?? "",
    annotator: annotator ?? null,
    recording: found?.name ?? null,
    actor: found?.people.find((name) => name === actor),
    attitude: attitudes.find(({ name }) => name === attitude)?.name,
  });
}
