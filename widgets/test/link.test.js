import assert from "node:assert/strict";
import { test } from "node:test";
import { Link } from "../src/kernel/link.js";

function setUp(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [sent, listeners] = [[], {}];
  const link = new Link({
    on: (event, listener) => (listeners[event] = listener),
    send: (request) => sent.push(request),
    state_change: Promise.resolve(),
    widget_manager: {},
  });
  const answer = (number, reply) => listeners["msg:custom"]({ id: sent[number].id, ...reply });
  return { link, answer, close: () => listeners["comm:close"]() };
}

test("a request gets the kernel's answer or its refusal", async (context) => {
  const { link, answer } = setUp(context);
  const [first, second] = [link.ask("a"), link.ask("b")];
  answer(0, { result: 7 });
  answer(1, { error: "No such recording." });
  assert.equal(await first, 7);
  await assert.rejects(second, /No such recording/);
});

test("silence means waiting, until an answer comes", async (context) => {
  const { link, answer } = setUp(context);
  const request = link.ask("edit");
  context.mock.timers.tick(10_000);
  assert.equal(link.state, "waiting");
  answer(0, {});
  await request;
  assert.equal(link.state, "up");
});

test("a request that a later one overtakes is reported as lost", async (context) => {
  const { link, answer } = setUp(context);
  const dropped = link.ask("edit");
  link.ask("ping");
  answer(1, {});
  await assert.rejects(dropped, /connection dropped/);
});

test("once the kernel is gone, nothing counts as confirmed", async (context) => {
  const { link, close } = setUp(context);
  const open = link.ask("edit");
  close();
  await assert.rejects(open, /stopped before/);
  await assert.rejects(link.ask("edit"), /no longer running/);
  assert.equal(link.state, "lost");
});
