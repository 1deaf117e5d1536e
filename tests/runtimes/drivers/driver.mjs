// Plays a script of tests/runtimes/scripts.py on the JavaScript runtime.

import fs from "node:fs";

import {
  Detector,
  LiveLink,
  Policy,
  Recorder,
  selfTest,
} from "../../../runtimes/javascript/body-language.js";

const lines = [];
const write = (...words) => lines.push(`${words.join("\t")}\n`);
const read = (file) => fs.readFileSync(file, "utf8");
let subject;

const EVENT_FIELDS = {
  reading: ["actor", "time", "probability", "value", "average"],
  value: ["actor", "time", "value"],
  level: ["actor", "time", "level"],
  gesture: ["actor", "time", "name", "probability"],
  score: ["actor", "time", "name", "points"],
  trigger: ["actor", "time", "name"],
  release: ["actor", "time", "name"],
  gaze: ["target", "time", "reason", "eyeYaw", "eyePitch", "headYaw", "headPitch", "bodyYaw"],
};

function listen(source, events) {
  subject = source;
  for (const [name, fields] of Object.entries(events)) {
    source.on(name, (detail) => write(name, ...fields.map((field) => detail[field])));
  }
}

const COMMANDS = {
  detector: (file) => listen(Detector.fromJson(read(file)), EVENT_FIELDS),
  recorder(file, axes, ...words) {
    const pairs = words.flatMap((word, n) => (n % 2 ? [] : [[word, words[n + 1]]]));
    subject = new Recorder(
      (text) => fs.appendFileSync(file, text),
      axes,
      Object.fromEntries(pairs),
    );
  },
  link(axes, participant, file) {
    const send = (packet) => write("sent", Buffer.from(packet).toString("hex"));
    listen(new LiveLink(send, axes, file ? Detector.fromJson(read(file)) : null), EVENT_FIELDS);
    subject.participant = participant;
  },
  policy: (file) => listen(Policy.fromJson(read(file)), { behaviour: ["name", "choice", "clip"] }),
  part: (key, ...pose) => subject.setPart(key, ...pose.map(Number)),
  channel: (key, value) => subject.setChannel(key, Number(value)),
  text: (key, text) => subject.setText(key, text),
  event: (actor, name) => subject.setEvent(actor, name),
  advance: (time) => subject.advance(Number(time)),
  recentre: (actor) => subject.recentre(actor),
  forget: (actor) => subject.forget(actor),
  reset: () => subject.reset(),
  "forget-after": (seconds) => (subject.forgetAfter = Number(seconds)),
  echo: () => subject.on("trigger", ({ actor, name }) => subject.setEvent(actor, name)),
  flush: () => subject.flush(),
  receive: (hex) => subject.receive(Uint8Array.from(Buffer.from(hex, "hex"))),
  situation: (name, choice) => subject.setSituation(name, choice),
  random: (number) => (subject.random = () => Number(number)),
  ask(actor, name) {
    const rules = [subject.score(actor, name), Number(subject.isOn(actor, name))];
    write("ask", subject.probability(actor), subject.value(actor), ...rules);
  },
  "self-test"(file) {
    const { passed, message } = selfTest(read(file));
    write("self-test", Number(passed), message);
  },
  size: (file) => write("size", fs.statSync(file).size),
};

const [script, output] = process.argv.slice(2);
for (const line of read(script).split("\n").filter(Boolean)) {
  const [command, ...words] = line.split("\t");
  try {
    COMMANDS[command](...words);
  } catch (error) {
    write("error", error.message);
  }
}
fs.writeFileSync(output, lines.join(""));
