// The shape of what a replay draws besides the recording itself, such as the level and the zones.

/** @import { Playback } from "../playback/playback.js" */
/** @import { RecordingScene } from "../scene/recording-scene.js" */
/** @import { Shapes } from "../scene/shapes.js" */
/** @import { Bridge } from "../scene/three-bridge.js" */

/**
 * What a layer is given. It draws for as long as `signal` has not aborted.
 * @typedef {object} LayerHost
 * @property {Playback} playback
 * @property {import("../state/session.js").Session | null} session
 * @property {import("../scene/recording-scene.js").Options} options The state of the replay's switches.
 * @property {Bridge} bridge
 * @property {Shapes} shapes
 * @property {HTMLElement} element The replay's element, over which a layer may lay its own.
 * @property {HTMLElement} tools The row of the replay's switches.
 * @property {() => RecordingScene | null} currentScene
 * @property {() => string} camera Return the name of the camera that is in use.
 * @property {() => void} redraw
 * @property {AbortSignal} signal
 */

export {};
