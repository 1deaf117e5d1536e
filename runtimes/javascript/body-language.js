// The Body Language Workbench's runtime for the web. It needs no other package.

export { Detector } from "./core/detector.js";
export { LiveLink } from "./core/live-link.js";
export { Policy } from "./core/policy.js";
export { Recorder } from "./core/recorder.js";
export { selfTest } from "./core/self-test.js";
export { Actor } from "./engine/actor.js";
export { BrowserRecorder } from "./engine/browser-recorder.js";
export { ClipLayers } from "./engine/clip-layers.js";
export { FrameLoop } from "./engine/frame-loop.js";
export { GazeRig } from "./engine/gaze-rig.js";
export { loadDetector, loadPolicy, runSelfTest } from "./engine/loading.js";
export { TaughtCharacter } from "./engine/taught-character.js";
export { WebSocketLink } from "./engine/websocket-link.js";
