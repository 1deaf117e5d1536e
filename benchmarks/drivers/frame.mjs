// Prints the median microseconds for each `advance` of a script, with the calls that set its poses.
// The arguments are a detector's file and a script in the format of tests/runtimes/scripts.py.

import fs from "node:fs";

import { Detector } from "../../runtimes/javascript/body-language.js";

const WARM_UP_TURNS = 10;
const TURNS = 25;

const [model, script] = process.argv.slice(2).map((file) => fs.readFileSync(file, "utf8"));
const detector = Detector.fromJson(model);
const calls = script
  .trim()
  .split("\n")
  .map((line) => line.split("\t"))
  .map(([command, ...words]) => ({ command, key: words[0], x: Float64Array.from(words, Number) }));
const times = calls.filter(({ command }) => command === "advance").map(({ x }) => x[0]);
const turnSeconds = times.at(-1) + 1 / detector.rate;

function play(start) {
  let total = 0;
  for (const { command, key, x } of calls) {
    if (command === "part") detector.setPart(key, x[1], x[2], x[3], x[4], x[5], x[6], x[7]);
    else if (command === "channel") detector.setChannel(key, x[1]);
    else {
      detector.advance(start + x[0]);
      total += detector.probability("user");
    }
  }
  if (!(total > 0)) throw new Error("The detector gave no answers.");
}

const microseconds = [];
for (let turn = 0; turn < WARM_UP_TURNS + TURNS; turn++) {
  const began = performance.now();
  play(turn * turnSeconds);
  if (turn >= WARM_UP_TURNS) microseconds.push((1000 * (performance.now() - began)) / times.length);
}
console.log(microseconds.sort((a, b) => a - b)[Math.floor(TURNS / 2)]);
