import assert from "node:assert/strict";
import { test } from "node:test";
import { setImmediate } from "node:timers/promises";
import { Emitter } from "../../src/kernel/emitter.js";
import { encloses, freeName, pointAtHeight } from "../../src/pages/import/world/zones/outlines.js";
import { rgbOf, scaleOf } from "../../src/world/zones/heat-colours.js";
import { Overlays } from "../../src/world/zones/overlays.js";

/** Return a session, and a kernel that answers its latest request when `end` is called. */
function page(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const traits = { heatmap: {}, status: { busy: false }, asked: "" };
  const requests = [];
  const ask = async (_, { key, choice }) => {
    requests.push(choice);
    Object.assign(traits, { asked: key, status: { busy: true } });
  };
  const remote = Object.assign(new Emitter(), { get: (n) => traits[n], link: { ask, tell() {} } });
  const session = Object.assign(new Emitter(), {
    labels: { recording: "P1", attitude: "mood" },
    attitude: {},
    values: ["low", "high"],
    changes: { labels: 0 },
  });
  const { signal } = new AbortController();
  return {
    session,
    requests,
    replay: () => new Overlays(remote, session, () => true, signal),
    settle: async () => (context.mock.timers.tick(1000), await setImmediate()),
    end(cancelled = false) {
      traits.status = { busy: false, cancelled };
      if (!cancelled) traits.heatmap = { key: traits.asked };
      remote.emit("status");
    },
  };
}

test("a heatmap follows label edits, says when it has not, and goes in blind mode", async (t) => {
  const { session, requests, replay, settle, end } = page(t);
  const overlays = replay();
  await settle();
  assert.equal(requests.length, 0);
  overlays.choose({ heat: "stood", time: 1 });
  await settle();
  end();
  assert.deepEqual([overlays.state, overlays.answer.choice.value], ["current", 1]);

  session.changes = { labels: 1 };
  session.emit("changes");
  await settle();
  end(true);
  await settle();
  assert.deepEqual([overlays.state, !!overlays.answer, requests.length], ["stopped", true, 2]);

  session.blind = "blind";
  session.emit("blind");
  assert.equal(overlays.answer, null);
  await settle();
  assert.deepEqual([requests[2].attitude, requests[2].value], [null, null]);
});

test("two replays take turns, and each keeps its own answer", async (t) => {
  const { requests, replay, settle, end } = page(t);
  const [first, second] = [replay(), replay()];
  first.choose({ heat: "looked" });
  second.choose({ trails: true });
  for (let turn = 0; turn < 3; turn++) (await settle(), end());
  assert.equal(requests.length, 2);
  assert.deepEqual([first.answer.choice.heat, second.answer.choice.heat], ["looked", ""]);
});

test("the scale of seconds runs between powers of ten", () => {
  const { ticks, shareOf } = scaleOf(new Float32Array([0.1, 42]));
  assert.deepEqual([ticks, shareOf(100)], [[0.1, 1, 10, 100], 1]);
  assert.deepEqual(scaleOf(new Float32Array([10])).ticks, [10, 100]);
  assert.deepEqual(rgbOf("hsl(120 100% 25%)"), [0, 0.5, 0]);
});

test("a click lands on the floor, or in a concave outline, and a new name is free", () => {
  assert.deepEqual(pointAtHeight([0, 2, 0], [0.6, -0.8, 0], 0), [1.5, 0]);
  assert.equal(pointAtHeight([0, 2, 0], [0.6, 0.8, 0], 0), null);
  const arrow = [
    [0, 0],
    [4, 0],
    [4, 4],
    [2, 1],
    [0, 4],
  ];
  assert.deepEqual([encloses(arrow, [2, 0.5]), encloses(arrow, [2, 2])], [true, false]);
  assert.equal(freeName("zone", ["Zone", "zone 2"]), "zone 3");
});
