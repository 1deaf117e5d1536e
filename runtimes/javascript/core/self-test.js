// Plays the trace in a model's file, to find out whether this engine gives the right answers.

import { Detector } from "./detector.js";
import { readModelFile } from "./model-file.js";

/**
 * @param {string} text The content of detector.json.
 * @returns {{passed: boolean, message: string}} The result, and a sentence that gives it.
 * @throws {Error} If the file is damaged, or newer than this runtime.
 */
export function selfTest(text) {
  const file = readModelFile(text);
  const detector = new Detector(file);
  const { tolerance, names, moments } = file.self_test;
  for (const { time, given, answers } of moments) {
    given.forEach((x, n) => {
      if (x.length === 1) detector.setChannel(names[n], x[0]);
      if (x.length === 7) detector.setPart(names[n], x[0], x[1], x[2], x[3], x[4], x[5], x[6]);
    });
    detector.advance(time);
    const found = [
      ...file.values.map((value) => detector.probabilityOf("user", value)),
      detector.average(),
    ];
    const wrong = answers.findIndex((answer, n) => !(Math.abs(found[n] - answer) <= tolerance));
    if (wrong >= 0) {
      const message =
        `The self-test of ${file.model} failed. At ${time} s this engine gives ` +
        `${found[wrong].toFixed(4)}, and the workbench gives ${answers[wrong].toFixed(4)}.`;
      return { passed: false, message };
    }
  }
  const message = `The self-test of ${file.model} passed. This engine gives the workbench's answers.`;
  return { passed: true, message };
}
