import assert from "node:assert/strict";
import { test } from "node:test";
import { distance, fromAngles, rotate } from "../../src/scene/vectors.js";
import { Rig } from "../../src/xr/rig.js";

const near = (a, b, within = 1e-9) => assert.ok(distance(a, b) < within, `${a} is not ${b}`);
const ahead = ({ rotation }) => rotate(rotation, [0, 0, -1]);

test("the rig stands a head anywhere, and turns about it", () => {
  for (let n = 0; n < 20; n++) {
    const [rig, head] = [
      new Rig(),
      { position: [Math.sin(n), 1.6, n / 9], rotation: fromAngles(n) },
    ];
    rig.stand(head, [2, 0, -1], Math.PI / 2);
    near(ahead(rig.inRoom(head)), [-1, 0, 0]);
    rig.turn(head, -Math.PI / 2);
    near(ahead(rig.inRoom(head)), [0, 0, -1]);
    near(rig.inRoom(head).position, [2, 1.6, -1]);
  }
});
