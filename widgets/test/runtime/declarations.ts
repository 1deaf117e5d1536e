// Only tsc runs this test. It fails if body-language.d.ts and the web runtime's code differ.

import type * as Declared from "../../../runtimes/javascript/body-language.js";
import type { AnswerEvents } from "../../../runtimes/javascript/core/answer-source.js";
import type { Detector } from "../../../runtimes/javascript/core/detector.js";
import type { LiveLink } from "../../../runtimes/javascript/core/live-link.js";
import type { Policy } from "../../../runtimes/javascript/core/policy.js";
import type { Recorder } from "../../../runtimes/javascript/core/recorder.js";
import type { selfTest } from "../../../runtimes/javascript/core/self-test.js";
import type { Actor } from "../../../runtimes/javascript/engine/actor.js";
import type { BrowserRecorder } from "../../../runtimes/javascript/engine/browser-recorder.js";
import type { ClipLayers } from "../../../runtimes/javascript/engine/clip-layers.js";
import type { FrameLoop } from "../../../runtimes/javascript/engine/frame-loop.js";
import type { GazeRig } from "../../../runtimes/javascript/engine/gaze-rig.js";
import type * as loading from "../../../runtimes/javascript/engine/loading.js";
import type { TaughtCharacter } from "../../../runtimes/javascript/engine/taught-character.js";
import type { WebSocketLink } from "../../../runtimes/javascript/engine/websocket-link.js";

type Implemented = typeof loading & {
  Actor: typeof Actor;
  BrowserRecorder: typeof BrowserRecorder;
  ClipLayers: typeof ClipLayers;
  Detector: typeof Detector;
  FrameLoop: typeof FrameLoop;
  GazeRig: typeof GazeRig;
  LiveLink: typeof LiveLink;
  Policy: typeof Policy;
  Recorder: typeof Recorder;
  TaughtCharacter: typeof TaughtCharacter;
  WebSocketLink: typeof WebSocketLink;
  selfTest: typeof selfTest;
};

/** The members that only the package itself calls, which are therefore not declared. */
type Internal<T> = T extends Actor
  ? "happenings" | "poseOf" | "writeTo"
  : T extends GazeRig
    ? "restore" | "apply"
    : T extends TaughtCharacter
      ? "update"
      : never;

type Each<T extends unknown[]> = { [N in keyof T]: Shape<T[N]> };
type Members<T> = { [Key in Exclude<keyof T, Internal<T>>]: Shape<T[Key]> };

/** A type without its private members. Arguments become data, so that they too must be the same. */
type Shape<T> = T extends Declared.SceneObject | File | URL | Error
  ? T
  : T extends Uint8Array
    ? "bytes"
    : T extends Promise<infer Result>
      ? { promised: Shape<Result> }
      : T extends (...given: infer Given) => infer Result
        ? { given: Each<Given>; result: Shape<Result> }
        : T extends (infer Item)[]
          ? Shape<Item>[]
          : T extends object
            ? Members<T>
            : T;

/** A class that is read from a file has no public constructor. */
type Export<T> = T extends { fromJson: unknown }
  ? Members<T>
  : T extends new (...given: infer Given) => unknown
    ? Members<T> & { given: Each<Given> }
    : Shape<T>;

type Exports<Module> = { [Name in keyof Module]: Export<Module[Name]> };

/** Each side must be usable as the other. The events are listed too, because `on` is generic. */
export function compare(
  implemented: [Exports<Implemented>, AnswerEvents],
  declared: [Exports<typeof Declared>, Declared.AnswerEvents],
) {
  implemented satisfies typeof declared;
  declared satisfies typeof implemented;
}

declare global {
  /** The types of three.js mention this, and TypeScript's own do not have it yet. */
  interface GPUCanvasContext {}
}
