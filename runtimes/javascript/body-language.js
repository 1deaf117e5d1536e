// The Body Language Workbench's runtime for the web. It needs no other package.

export { Detector } from "./core/detector.js";
export { LiveLink } from "./core/live-link.js";
export { Policy } from "./core/policy.js";
export { Recorder } from "./core/recorder.js";
export { selfTest } from "./core/self-test.js";
