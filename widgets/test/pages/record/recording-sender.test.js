import assert from "node:assert/strict";
import { test } from "node:test";
import { RecordingSender } from "../../../src/pages/record/recording-sender.js";

test("a piece that was lost is sent again, and nothing overtakes it", async () => {
  const sent = [];
  const ask = async (_, { number }, data) => {
    sent.push([number, ...new Float64Array(data)]);
    if (sent.length > 1) return null;
    sender.rows.push([2]);
    sender.close();
    throw new Error("The connection dropped.");
  };
  const sender = new RecordingSender({ ask }, () => {});
  sender.rows.push([0], [1]);
  await sender.done;
  assert.deepEqual(sent, [
    [0, 0, 1],
    [0, 0, 1],
    [1, 2],
  ]);
});
