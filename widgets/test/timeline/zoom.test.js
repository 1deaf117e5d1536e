import assert from "node:assert/strict";
import { test } from "node:test";
import { Zoom } from "../../src/timeline/zoom.js";

function fitted() {
  const zoom = new Zoom();
  zoom.width = 1000;
  zoom.fit(200);
  return zoom;
}

test("zooming keeps the anchor under the pointer", () => {
  const zoom = fitted();
  zoom.scale(4, 50);
  assert.deepEqual([zoom.length, zoom.x(50), zoom.time(250)], [50, 250, 50]);
});

test("the view never leaves the recording, and its ticks never crowd", () => {
  const zoom = fitted();
  for (let i = 1; i < 300; i++) {
    zoom.scale(2 ** (5 * Math.sin(i)), 100 + 150 * Math.sin(i * i));
    zoom.moveTo(zoom.start + 80 * Math.cos(3 * i));
    assert.ok(zoom.start >= 0 && zoom.end <= 200 + 1e-9 && zoom.length >= 1);
    const [first, second] = zoom.ticks().times;
    assert.ok(first >= zoom.start - 1e-9 && zoom.x(second) - zoom.x(first) > 69.9);
  }
});

test("the page turns only when the playhead is out of sight", () => {
  const zoom = fitted();
  zoom.scale(10, 0);
  assert.equal(zoom.reveal(19), false);
  assert.equal(zoom.reveal(21), true);
  assert.equal(zoom.start, 19);
});
