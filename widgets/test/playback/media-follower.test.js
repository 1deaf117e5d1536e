import assert from "node:assert/strict";
import { test } from "node:test";
import { Clock } from "../../src/playback/clock.js";
import { MediaFollower } from "../../src/playback/media-follower.js";

const FRAME = 1 / 60;
globalThis.document = { hidden: false, addEventListener() {} };

/** Play a follower against an element whose clock is off by `pace`, and whose seeks are slow. */
function playing(context, { pace = 1, seekSeconds = 0, speed = 1, offset = 2 }) {
  let [now, position, seekEnds] = [0, 0, null];
  context.mock.method(performance, "now", () => 1000 * now);
  const element = Object.assign(new EventTarget(), { readyState: 4, duration: 900, paused: true });
  Object.assign(element, { playbackRate: 1, seeks: 0, pause: () => (element.paused = true) });
  element.play = async () => (element.paused = false);
  Object.defineProperties(element, {
    seeking: { get: () => seekEnds !== null },
    currentTime: {
      get: () => position,
      set(time) {
        [position, seekEnds] = [time, now + seekSeconds];
        element.seeks += 1;
      },
    },
  });
  const clock = new Clock();
  const follower = new MediaFollower(clock, 0.035);
  clock.reset(800);
  follower.use(element);
  follower.setOffset(offset);
  clock.setSpeed(speed);
  clock.play();
  function run(seconds) {
    for (const end = now + seconds; now < end; now += FRAME) {
      if (!element.paused && !element.seeking) position += FRAME * pace * element.playbackRate;
      clock.advance(FRAME);
      if (seekEnds === null || now < seekEnds) continue;
      seekEnds = null;
      element.dispatchEvent(new Event("seeked"));
    }
  }
  return { clock, element, run, lag: () => Math.abs(position - clock.time - offset) / speed };
}

test("an element keeps in step at any speed, however slow its seeks are", (context) => {
  for (const speed of [0.1, 1, 8])
    for (const seekSeconds of [0, 0.2, 1.5])
      for (const pace of [0.98, 1.02]) {
        const { clock, element, run, lag } = playing(context, { pace, seekSeconds, speed });
        run(5);
        clock.seek(100);
        run(60);
        assert.ok(lag() < 0.06, `${lag()} s at ${[speed, seekSeconds, pace]}`);
        assert.ok(element.seeks <= 5, `${element.seeks} seeks at ${[speed, seekSeconds, pace]}`);
      }
});

test("an element waits for its start, and a pause during a seek ends at the right place", (context) => {
  const { clock, element, run, lag } = playing(context, { seekSeconds: 0.3, offset: -3 });
  run(2);
  assert.ok(element.paused && element.currentTime < 0.01);
  run(4);
  assert.ok(!element.paused && lag() < 0.06);
  clock.seek(50);
  run(0.1);
  clock.pause();
  clock.seek(20);
  run(1);
  assert.ok(element.paused && lag() < 0.002);
});
