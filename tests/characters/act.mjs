// Takes a repertoire on standard input, and reports where its poses put the body.

import { readFileSync } from "node:fs";

import { Actor, offsetOutOfBody } from "../../widgets/src/scene/actor.js";
import { add, toWorld } from "../../widgets/src/scene/vectors.js";

const repertoire = JSON.parse(readFileSync(0, "utf8"));
const [DESK_EDGE, DESK_THICKNESS] = [-0.2, 0.052];
let seed = 1;
const any = () =>
  repertoire.classes.map((poses) => (seed = (seed * 16807) % 2147483647) % poses.length);
const found = { changes: 0, deepest: 0, where: "", inDesk: 0, held: [] };
const actor = new Actor(repertoire);
for (let before = any(); found.changes < 1500; found.changes++) {
  const choices = any();
  actor.setPoses(choices);
  for (let frame = 0; frame < 10; frame++) {
    actor.advance(0.08);
    const [{ arms, ...body }] = actor.pose();
    for (const { middle, end, rotation } of arms) {
      for (const [, y, z] of repertoire.desk
        ? [middle, end, toWorld({ position: end, rotation }, [0, 0, -0.1])]
        : []) {
        const depth = Math.min(
          repertoire.desk - y,
          y - (repertoire.desk - DESK_THICKNESS),
          DESK_EDGE - z,
        );
        found.inDesk += depth > 0.015;
      }
      const palm = toWorld({ position: end, rotation }, [0, 0, -0.05]);
      for (const point of [palm, end, add(middle, add(end, middle, -1), 0.5)]) {
        const depth = Math.hypot(...(offsetOutOfBody(point, body, 0) ?? []));
        if (depth > found.deepest)
          Object.assign(found, { deepest: depth, where: `${before} to ${choices}` });
      }
    }
  }
  before = choices;
}
while (found.held.length < 60) {
  const [still, choices] = [new Actor(repertoire), any()];
  still.setPoses(choices, true);
  const [{ head, chest, arms }] = still.pose();
  const parts = {
    head: head.position,
    torso: chest.position,
    left_hand: arms[0].end,
    right_hand: arms[1].end,
  };
  found.held.push([choices, parts]);
}
console.log(JSON.stringify(found));
