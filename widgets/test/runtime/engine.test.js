// Tests the web package's engine layer on real three.js objects.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";

import { Group, MathUtils, Quaternion, Vector3 } from "three";

import * as bodyLanguage from "../../../runtimes/javascript/body-language.js";

const { Actor, FrameLoop, GazeRig, Recorder, WebSocketLink } = bodyLanguage;
const PACKAGE = new URL("../../../runtimes/javascript/", import.meta.url);
const ADDRESS = "ws://127.0.0.1:1/?token=abc";

function assertNear(found, expected) {
  const isNear = expected.every((x, n) => Math.abs(found[n] - x) < 1e-4);
  assert.ok(isNear, `${found} is not ${expected}`);
}

function childOf(parent, ...position) {
  const child = new Group();
  child.position.set(...position);
  parent.add(child);
  return child;
}

/** A recorder, with `rows(name)` to give the time and the numbers of each row with that name. */
function readableRecorder() {
  let text = "";
  const recorder = new Recorder((more) => (text += more), "threejs");
  recorder.rows = (name) => {
    recorder.flush();
    const rows = text.split("\n").map((line) => line.split(","));
    const numbers = ([time, , , ...cells]) => [time, ...cells.filter(Boolean)].map(Number);
    return rows.filter((cells) => cells[2] === name).map(numbers);
  };
  return recorder;
}

/** The yaw and pitch in degrees of an object's own axis `front`, in the world. */
function anglesOf(object, front) {
  const { x, y, z } = front.clone().applyQuaternion(object.getWorldQuaternion(new Quaternion()));
  return [Math.atan2(-x, -z), Math.asin(y)].map(MathUtils.radToDeg);
}

test("the package exports what its types declare, and its example pins the tested three.js", () => {
  const read = (path) => readFileSync(new URL(path, PACKAGE), "utf8");
  const declared = read("body-language.d.ts").match(/(?<=^export (class|function) )\w+/gm);
  assert.deepEqual(Object.keys(bodyLanguage), declared.sort());
  const { version } = JSON.parse(read("../../widgets/node_modules/three/package.json"));
  assert.deepEqual([...new Set(read("example/index.html").match(/(?<=three@)[\d.]+/g))], [version]);
});

test("poses are in the world's frame, and a hidden part is not tracked", () => {
  const rig = childOf(new Group(), 1, 0, 0);
  rig.rotation.y = Math.PI / 2;
  rig.scale.setScalar(2);
  const [head, leftHand] = [childOf(rig, 0, 0.8, -1), childOf(childOf(rig, 0, 0, 0), 0, 0.5, 0)];
  const recorder = readableRecorder();
  const loop = new FrameLoop(Actor.character({ head, leftHand, facesPlusZ: true }), recorder);
  loop.update(0.1);
  leftHand.parent.visible = false;
  loop.update(0.1);
  const half = Math.SQRT1_2;
  assertNear(recorder.rows("head")[1], [0.1, -1, 1.6, 0, 0, half, 0, -half]);
  assert.equal(recorder.rows("left_hand").length, 1);
  assertNear(recorder.rows("left_hand")[0], [0, 1, 1, 0, 0, half, 0, half]);
});

test("each receiver of each loop gets an event once, and a late one gets the channels", () => {
  const actor = new Actor({ height: 1.8 });
  const recorders = [readableRecorder(), readableRecorder(), readableRecorder()];
  const loops = [new FrameLoop(actor, recorders[0]), new FrameLoop(actor, recorders[1])];
  actor.setText("looked_at", "menu");
  for (const loop of loops) loop.update(0.1);
  loops[0].add(recorders[2]);
  actor.addEvent("bell");
  actor.recentre();
  for (const loop of [...loops, ...loops]) loop.update(0.1);
  for (const recorder of recorders) {
    assert.equal(recorder.rows("event:bell").length, 1);
    assert.equal(recorder.rows("event:recentred").length, 1);
  }
  assert.equal(recorders[2].rows("looked_at=menu").length, 2);
  assert.deepEqual(recorders[2].rows("height")[0], [0, 1.8]);
});

test("the clock stands still in a pause, and skips the time for which the tab was hidden", (t) => {
  let now = 5000;
  t.mock.method(performance, "now", () => now);
  const loop = new FrameLoop();
  const after = (milliseconds) => ((now += milliseconds), loop.update());
  const steps = [after(0), after(20), after(600_000)];
  loop.paused = true;
  steps.push(after(500));
  loop.paused = false;
  assertNear([...steps, after(20), loop.update(NaN), loop.time], [0, 0.02, 1, 0, 0.02, 0, 1.04]);
});

test("people are recentred after a pause, in which they went on moving", (t) => {
  const link = new WebSocketLink();
  const recentre = t.mock.method(link, "recentre");
  const loop = new FrameLoop(new Actor({}), Actor.character({}), link);
  for (const paused of [false, true, true, false, false]) {
    loop.paused = paused;
    loop.update(0.1);
  }
  assert.deepEqual(
    recentre.mock.calls.map((call) => call.arguments),
    [["user"]],
  );
});

test("an actor that leaves is forgotten, and mistakes are refused where they are made", (t) => {
  const [actor, link] = [new Actor({ name: "bo" }), new WebSocketLink()];
  const forget = t.mock.method(link, "forget");
  const loop = new FrameLoop(actor, link);
  assert.throws(() => loop.add(new Actor({ name: "bo" })), /already an actor called bo/);
  loop.remove(actor);
  assert.deepEqual(forget.mock.calls[0].arguments, ["bo"]);
  assert.throws(() => loop.add(Promise.resolve()), /found \[object Promise\]/);
  assert.throws(() => new Actor({ left_hand: new Group() }), /no option left_hand.*leftHand/);
  assert.throws(() => new Actor({ head: new Vector3() }), /head is not an Object3D/);
  assert.throws(() => new Actor({ name: "a.b" }), /no dot/);
  assert.throws(() => actor.addEvent(" "), /not a name/);
  assert.throws(() => new WebSocketLink({ axes: "unity" }), /exported for unity/);
  assert.throws(() => link.connect("127.0.0.1:39539"), /copy the whole address/);
});

test("gaze turns bones of any axes smoothly, and never turns what is reported", () => {
  const root = new Group();
  root.rotation.y = MathUtils.degToRad(180 + 30);
  const body = childOf(root, 0, 1, 0);
  const head = childOf(body, 0, 0.6, 0);
  const eye = childOf(head, 0, 0, 0);
  // The eye's own +Y is its front, as a bone's often is.
  eye.rotation.x = Math.PI / 2;
  const character = Actor.character({ head, facesPlusZ: true });
  const gaze = { target: "bo", bodyYaw: 20, headYaw: 60, headPitch: 10, eyeYaw: 70, eyePitch: -5 };
  const rig = new GazeRig({ gaze }, character, { body, head, eyes: [eye] });
  const [recorder, front] = [readableRecorder(), new Vector3(0, 0, 1)];
  const loop = new FrameLoop(character, recorder, rig);
  loop.update(0.01);
  assert.ok(anglesOf(head, front)[0] > 31 && anglesOf(head, front)[0] < 45);
  for (let n = 0; n < 30; n++) loop.update(0.1);
  assertNear(anglesOf(body, front), [50, 0]);
  assertNear(anglesOf(head, front), [90, 10]);
  assertNear(anglesOf(eye, new Vector3(0, 1, 0)), [100, -5]);
  assert.deepEqual(recorder.rows("head").at(-1).slice(1), recorder.rows("head")[0].slice(1));
  assert.equal(rig.target, "bo");

  // An animation poses the head, and the gaze is added to that pose.
  head.rotation.set(0, 0.1, 0);
  loop.update(0.1);
  assertNear(anglesOf(head, front), [90 + MathUtils.radToDeg(0.1), 10]);
  loop.remove(rig);
  assertNear([body.rotation.y, head.rotation.y], [0, 0.1]);
});

test("a headset gives poses within its rig, loses a controller, and reports recentring", () => {
  const orientation = new Quaternion();
  const poseAt = (...xyz) => ({ transform: { position: new Vector3(...xyz), orientation } });
  const hand = poseAt(0.2, 1, 0);
  const source = { handedness: "right", gamepad: { buttons: [{ value: 0.5 }, { value: 1 }] } };
  const frame = {
    session: { inputSources: [source] },
    getViewerPose: () => poseAt(0, 1.6, -1),
    getPose: () => hand,
  };
  const space = new EventTarget();
  const xr = { isPresenting: false, getReferenceSpace: () => space, getFrame: () => frame };
  const rig = childOf(new Group(), 5, 0, 0);
  rig.rotation.y = Math.PI / 2;
  const recorder = readableRecorder();
  const loop = new FrameLoop(new Actor({ head: childOf(rig, 0, 1, 0), xr }), recorder);
  for (const change of [
    () => {},
    () => (xr.isPresenting = true),
    () => (hand.emulatedPosition = true),
    () => space.dispatchEvent(new Event("reset")),
  ]) {
    change();
    loop.update(1);
  }
  const times = (name) => recorder.rows(name).map(([time]) => time);
  assertNear(recorder.rows("head")[0], [0, 5, 1, 0]);
  assertNear(recorder.rows("head")[1], [1, 4, 1.6, 0, 0, Math.SQRT1_2, 0, Math.SQRT1_2]);
  assert.deepEqual([times("right_hand"), times("event:recentred")], [[1], [1, 3]]);
  assert.deepEqual(recorder.rows("right_trigger")[0], [1, 0.5]);
});

test("the link drops poses that it cannot send, and connects again until it is told not to", (t) => {
  const sockets = [];
  const original = globalThis.WebSocket;
  t.after(() => (globalThis.WebSocket = original));
  t.mock.timers.enable({ apis: ["setTimeout"] });
  globalThis.WebSocket = class {
    OPEN = 1;
    bufferedAmount = 0;
    constructor() {
      sockets.push(this);
    }
    send(packet) {
      this.bufferedAmount += packet.length;
    }
    close() {}
  };
  const [link, states] = [new WebSocketLink(), []];
  link.onStatus = ({ state }) => states.push(state);
  const loop = new FrameLoop(new Actor({ head: new Group() }), link);
  link.connect(` ${ADDRESS}\n`);
  loop.update(0.1);
  assert.equal(sockets[0].bufferedAmount, 0);
  sockets[0].readyState = 1;
  for (let n = 0; n < 2000; n++) loop.update(0.1);
  assert.ok(sockets[0].bufferedAmount > 60_000 && sockets[0].bufferedAmount < 70_000);
  sockets[0].readyState = 3;
  sockets[0].onclose();
  t.mock.timers.tick(2000);
  sockets[1].onclose();
  link.disconnect();
  t.mock.timers.tick(60_000);
  assert.equal(sockets.length, 2);
  assert.deepEqual(states, ["connecting", "connected", "connecting", "off"]);
});
