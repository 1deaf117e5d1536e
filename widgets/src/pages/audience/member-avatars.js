// Chooses the avatars that the audience's members are drawn as.

import { dropdown, fill, make } from "../../controls/dom.js";
import { AUDIENCE } from "../../world/avatars.js";

/** @import { Session } from "../../state/session.js" */
/** @import { Avatars } from "../../world/avatars.js" */

/** Members are drawn as avatars up to this many triangles in all, and then as built-in figures. */
const MAX_TRIANGLES = 2_000_000;

/**
 * Return each member's avatar, or undefined for a built-in figure. Each avatar appears about as
 * often as any other, in an order that does not line up with the rows.
 * @template {{model: {triangles: number}}} T
 * @param {T[]} avatars
 * @param {number} count
 * @returns {(T | undefined)[]}
 */
export function shareAvatars(avatars, count) {
  let triangles = 0;
  return Array.from({ length: count }, (_, n) => {
    const avatar = avatars[Math.floor(((n * 0.618) % 1) * avatars.length)];
    triangles += avatar?.model.triangles ?? 0;
    return triangles <= MAX_TRIANGLES ? avatar : undefined;
  });
}

/**
 * Return the list that chooses what the members are drawn as. It is hidden without avatars.
 * @param {Avatars} avatars
 * @param {Session} session
 * @param {AbortSignal} signal
 */
export function avatarChoice({ remote }, session, signal) {
  const select = dropdown("Members are drawn as", (names) =>
    session.attempt(remote.link, "choose audience", { names: JSON.parse(names) }).then(show),
  );
  function show() {
    const names = remote.get("names");
    const used = remote.get("avatars").filter(({ actors }) => actors.includes(AUDIENCE));
    const now = used.map(({ name }) => name);
    const choices = new Map(
      [[], ...names.map((name) => [name]), names, now].map((some) => [JSON.stringify(some), some]),
    );
    /** @param {string[]} some */
    const titleOf = (some) =>
      some.length > 1 ? `${some.length} avatars` : (some[0] ?? "Built-in figures");
    fill(
      select,
      ...[...choices].map(([value, some]) => make("option", "", { value }, titleOf(some))),
    );
    select.value = JSON.stringify(now);
    select.hidden = !names.length;
    select.disabled = session.overview.readOnly;
  }
  remote.watch("names avatars", show, signal);
  return select;
}
