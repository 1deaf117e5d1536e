// Draws the level in a replay. Python builds its meshes, and this keeps it under the people.

import { applyCut, cutFor, makeCuttable } from "./cutaway.js";

/** @import { LayerHost } from "./layer.js" */

/** The camera's least range, and how far it may be from its target, in metres. */
const [FAR, FURTHEST] = [200, 80];

/**
 * Keep the level lined up with the recording on show, and cut away what hides the people.
 * @param {LayerHost} host
 */
export async function levelLayer({ playback, bridge, currentScene, options, redraw, signal }) {
  const state = await playback.world.level;
  const { level, camera, controls } = bridge;

  function place() {
    const size = Math.hypot(...(state.get("shown").size ?? []));
    level.position.fromArray(playback.origin).negate();
    currentScene()?.room.replaceWithLevel(size > 0);
    controls.maxDistance = Math.max(FURTHEST, 2 * size);
    camera.far = Math.max(FAR, 4 * size);
    camera.updateProjectionMatrix();
    redraw();
  }

  /** Return the tracked heads' positions, with the selected person's first. */
  function heads() {
    const { motion, person, clock } = playback;
    const names = new Set([person, ...(motion?.actors ?? []).map(({ name }) => name)]);
    const poses = [...names].map((name) => motion?.pose(motion.trackOf(name, "head"), clock.time));
    return poses.flatMap((pose) => (pose ? [pose.position] : []));
  }

  bridge.on("beforeRender", () => {
    // Without a recording, a page shows instructions, which a wall behind them would make unreadable.
    level.visible = options.context && !!(playback.motion || options.levelAlone);
    if (!level.children.length) return;
    for (const mesh of level.children[0].children) if (mesh.material) makeCuttable(mesh.material);
    applyCut(cutFor(camera.position.toArray(), controls.target.toArray(), heads()));
  });
  state.watch("shown", place, signal);
  playback.on("motion person", place, signal);
}
