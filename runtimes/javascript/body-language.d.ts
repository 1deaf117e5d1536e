// The types and the reference of body-language.js. Poses are in the world's frame, in metres.

// ---- What the package needs of three.js, which it never imports ----

/** A `Quaternion`. */
export interface SceneRotation {
  set(x: number, y: number, z: number, w: number): unknown;
  clone(): SceneRotation;
  toArray(): [number, number, number, number];
}

/** An `Object3D`, such as a camera, a bone or a mesh. */
export interface SceneObject {
  visible: boolean;
  parent: SceneObject | null;
  quaternion: SceneRotation;
  matrixWorld: { elements: ArrayLike<number> };
  updateWorldMatrix(updateParents: boolean, updateChildren: boolean): unknown;
  getWorldQuaternion(target: any): SceneRotation;
}

/** A renderer's `xr`. */
export interface XRManager {
  isPresenting: boolean;
  getReferenceSpace(): unknown;
  getFrame(): unknown;
}

/** These two exports of three.js, or the whole module. */
export interface AnimationTools {
  AnimationMixer: unknown;
  AnimationUtils: unknown;
}

/** What `GLTFLoader` gives. */
export interface LoadedFigure {
  scene: { userData: Record<string, any> };
  animations: { name: string }[];
}

// ---- Actors and the frame ----

export interface ActorOptions {
  /** A person's name, with no dot. The default is "user". */
  name?: string;
  head?: SceneObject | null;
  leftHand?: SceneObject | null;
  rightHand?: SceneObject | null;
  /** Further parts by name, such as `torso` and `gaze`. */
  parts?: Record<string, SceneObject | null | undefined>;
  /** The height of the person's headset or eyes when they stand, in metres. */
  height?: number;
  /** Whether every part but the hands faces +Z, as a model does. A camera faces -Z. */
  facesPlusZ?: boolean;
  /**
   * `renderer.xr`, for the person who wears the headset. In a session it supplies the head, the
   * hands, their triggers and grips, and recentring. The parent of `head` is the player's rig.
   */
  xr?: XRManager;
}

/** A person or the character. A part is not tracked while it, or a parent, is not `visible`. */
export class Actor {
  /** Make the character, to whom people's body language is addressed. */
  static character(options: Omit<ActorOptions, "name">): Actor;
  constructor(options: ActorOptions);
  readonly name: string;
  /** The objects by part, such as `left_hand`. They can be changed at any time. */
  parts: Record<string, SceneObject | null | undefined>;
  /** Give a channel such as "trigger" a value, which it keeps. NaN means that it is unknown. */
  setChannel(name: string, value: number): void;
  /** Give a text channel such as "looked_at" a text, which it keeps. */
  setText(name: string, text: string): void;
  /** Say that a game event such as "door opened" has happened. */
  addEvent(name: string): void;
  /** Say that the actor has jumped since the last frame, as in a teleport. */
  recentre(): void;
}

export type LoopMember = Actor | PoseReceiver | GazeRig | TaughtCharacter;

/** Passes its actors' poses to its detectors, recorders and links, and moves the character. */
export class FrameLoop {
  constructor(...members: LoopMember[]);
  /** The game's time in seconds. It moves on by at most a second in a frame. */
  time: number;
  /** While this is true, the time stands still and nothing is passed on. */
  paused: boolean;
  add(...members: LoopMember[]): void;
  /** An actor that is removed is forgotten, and their triggers are released. */
  remove(...members: LoopMember[]): void;
  /**
   * Call this in each frame, after moving things and before drawing.
   * @param seconds The game's own time step. The default is the time since the last call.
   * @returns The seconds by which `time` has moved on.
   */
  update(seconds?: number): number;
}

/** What a detector, a recorder and a live link have in common. A `FrameLoop` calls all of it. */
export interface PoseReceiver {
  /** Give the pose of a part such as "user.head". One that is not set, or is NaN, is untracked. */
  setPart(
    key: string,
    px: number,
    py: number,
    pz: number,
    qx: number,
    qy: number,
    qz: number,
    qw: number,
  ): void;
  /** Give the value of a channel such as "user.trigger" at this moment. */
  setChannel(key: string, value: number): void;
  /** Give the text of a channel such as "user.looked_at". */
  setText(key: string, text: string): void;
  /** Say that a game event happens at this moment. */
  setEvent(actor: string, name: string): void;
  /** Say that an actor's poses are about to jump. */
  recentre(actor: string): void;
  /** End the moment, and give its time in seconds. Any frame rate will do. */
  advance(time: number): void;
}

// ---- Answers ----

/** What is said about one person at one model frame. */
export interface Reading {
  actor: string;
  time: number;
  /** The probability of the attitude's last value, such as "high". */
  probability: number;
  /** The commonest answer of the last half second, or "" if the head is lost. */
  value: string;
  /** The mean of `probability` over the last five seconds. */
  average: number;
}

/** Where the character looks, in degrees to the left and upwards from the way that it faces. */
export interface Gaze {
  /** The person whom it looks at, or "" while it idles. */
  target: string;
  time: number;
  /** It is "idle", "attending", "sharing" or "glancing". */
  reason: string;
  eyeYaw: number;
  eyePitch: number;
  headYaw: number;
  headPitch: number;
  bodyYaw: number;
}

/** What the listeners of each event are given. */
export interface AnswerEvents {
  /** It comes for each person at each model frame. */
  reading: Reading;
  /** A person's value has changed. */
  value: Reading;
  /** A gesture was made at `time`. */
  gesture: { actor: string; time: number; name: string; probability: number };
  /** A scale's level has changed. */
  level: { actor: string; time: number; level: number };
  /** A score's points have changed. */
  score: { actor: string; time: number; name: string; points: number };
  /** A trigger has fired. */
  trigger: { actor: string; time: number; name: string };
  /** A trigger has been released. */
  release: { actor: string; time: number; name: string };
  /** It comes at each model frame. */
  gaze: Gaze;
}

/** A detector or a live link. The default actor is "user", and a stranger's numbers are 0. */
export interface AnswerSource extends PoseReceiver {
  /** Where the character looks, or null until that is known. */
  gaze: Gaze | null;
  /** Listen for an event. The function that is returned stops listening. */
  on<Name extends keyof AnswerEvents>(
    name: Name,
    listener: (detail: AnswerEvents[Name]) => void,
  ): () => void;
  /** The probability of the attitude's last value, at the latest model frame. */
  probability(actor?: string): number;
  /** The commonest answer of the last half second, or "" if the head is lost. */
  value(actor?: string): string;
  /** The mean of the probability over the last five seconds. */
  average(actor?: string): number;
  /** For a model of a scale, the graded level. */
  level(actor?: string): number;
  /** The points of the score with this name. */
  score(actor: string, name: string): number;
  /** Whether the trigger with this name has fired, and is not yet released. */
  isOn(actor: string, name: string): boolean;
  /** Drop a person who has left, and release their triggers. */
  forget(actor: string): void;
}

/** How the character chooses whom to look at. The Crowd page tunes it. */
export interface GazeStyle {
  /** How far another's score must exceed the target's to win the gaze. */
  margin: number;
  /** The seconds for which the character stays with a person. */
  dwell: number;
  /** The seconds after which it moves on within an engaged group, or 0. */
  share: number;
  /** The seconds for which it glances at a newcomer, or 0. */
  glance: number;
  /** The character idles while nobody's score reaches this. */
  interest: number;
  /** Whether it always looks at the highest score. */
  plain: boolean;
}

export interface Detector extends AnswerSource {}
/** Runs an exported model, for up to 32 people. */
export class Detector {
  /** Read the content of detector.json. It throws if the file is damaged or too new. */
  static fromJson(text: string): Detector;
  private constructor();
  /** The attitude that the model detects. */
  attitude: string;
  /** The attitude's values, such as "low" and "high". */
  values: string[];
  /** The model's frames a second. */
  rate: number;
  /** The name of the axes in which it takes poses. */
  axes: string;
  gazeStyle: GazeStyle;
  /** A person of whom nothing is set for this many seconds is forgotten. */
  forgetAfter: number;
  /** The probability of one of `values`, at the latest model frame. */
  probabilityOf(actor: string, value: string): number;
  /** Forget everyone, and count model frames from the next time that is given. */
  reset(): void;
}

/** Fetch detector.json. It rejects if the file is missing, damaged, too new or for other axes. */
export function loadDetector(url: string | URL): Promise<Detector>;

export interface SelfTestResult {
  passed: boolean;
  message: string;
}

/** Play the trace in the content of detector.json, and say whether the answers are right. */
export function selfTest(text: string): SelfTestResult;

/** Fetch detector.json, and run `selfTest` on it. */
export function runSelfTest(url: string | URL): Promise<SelfTestResult>;

// ---- The live link ----

export interface LiveLink extends AnswerSource {}
/**
 * Stands in for a detector. While the Live page answers, the events are those of the model there.
 * At other times they are those of `detector`, to which the link passes the poses on.
 */
export class LiveLink {
  /** @param send Sends an OSC packet to the workbench. */
  constructor(send: (packet: Uint8Array) => void, axes: string, detector?: Detector | null);
  /** Whether the answers come from the workbench at present. */
  isAnswering: boolean;
  /** The participant's code, for a recording that is made on the Live page. */
  participant: string;
  /** Whether a script moves the people, which such a recording then says. */
  isSimulated: boolean;
  /** Take a packet from the workbench. */
  receive(packet: Uint8Array): void;
}

export interface LinkStatus {
  state: "off" | "connecting" | "connected" | "answering";
  /** A sentence to show. */
  message: string;
}

/** A live link over a WebSocket. It sends nothing until `connect` is called. */
export class WebSocketLink extends LiveLink {
  constructor(detector?: Detector | null);
  status: LinkStatus;
  /** It is called when `status` changes. */
  onStatus: ((status: LinkStatus) => void) | null;
  /**
   * Connect, and try again every two seconds whenever there is no connection.
   * @param address The address that the Live page shows. It throws if this is not one.
   */
  connect(address: string): void;
  disconnect(): void;
}

// ---- Recording ----

export interface Recorder extends PoseReceiver {}
/** Writes a table that the workbench imports, and hands its text on twice a second. */
export class Recorder {
  /** @param write Adds text to the end of a .csv file. */
  constructor(write: (text: string) => void, axes: string, metadata?: Record<string, string>);
  /** Write all that is still held. Call this when the recording ends. */
  flush(): void;
}

/** A recording in the browser's storage. */
export interface StoredRecording {
  id: number;
  /** The name of its .csv file. */
  name: string;
  seconds: number;
  /** It is false while the recording is made, and stays so after a crash or a closed tab. */
  isFinished: boolean;
}

export interface BrowserRecorder extends PoseReceiver {}
/** Records into IndexedDB twice a second. Its promises reject with a message that can be shown. */
export class BrowserRecorder {
  readonly isRecording: boolean;
  /** The length of the recording that is being made. */
  readonly seconds: number;
  /** It is called if storing fails, which ends the recording. The default logs the message. */
  onProblem: (error: Error) => void;
  /** Begin a new recording, with metadata such as the `participant` and the `stage`. */
  start(metadata?: Record<string, string>): Promise<StoredRecording>;
  /** End the recording. The result is null if none was being made. */
  stop(): Promise<StoredRecording | null>;
  /** List this site's recordings, with the newest first. */
  recordings(): Promise<StoredRecording[]>;
  /** Get a recording as a .csv file, such as to upload it. */
  file(recording: { id: number }): Promise<File>;
  /** Have the browser download a recording, which also stays in its storage. */
  download(recording: { id: number }): Promise<void>;
  delete(recording: { id: number }): Promise<void>;
}

// ---- The character ----

/** The objects or bones that gaze turns. Each is optional, and may have any axes. */
export interface GazeObjects {
  /** The hips, or a group inside the object that the game steers. */
  body?: SceneObject | null;
  head?: SceneObject | null;
  eyes?: (SceneObject | null | undefined)[];
}

/** Adds gaze smoothly to a figure's animation. It never changes the poses that are reported. */
export class GazeRig {
  constructor(source: { gaze: Gaze | null }, character: Actor, objects: GazeObjects);
  /** The detector or live link that says where to look. */
  source: { gaze: Gaze | null };
  /** The person whom the character looks at, or "". */
  readonly target: string;
}

export interface Behaviour {
  /** The class of behaviour, such as "head". */
  name: string;
  /** What the character does in that class. */
  choice: string;
  /** The name of its animation clip. */
  clip: string;
}

/** What a character was taught: a situation goes in, and behaviours come out. */
export class Policy {
  /** Read the content of a file in characters/. It throws if the file is damaged or too new. */
  static fromJson(text: string): Policy;
  private constructor();
  /** The choices of each class of situation. Each class starts at its first. */
  situations: Record<string, string[]>;
  /** Gives the number from 0 up to 1 with which an action is picked. */
  random: () => number;
  /** Listen for each behaviour that changes. The function that is returned stops listening. */
  on(name: "behaviour", listener: (behaviour: Behaviour) => void): () => void;
  setSituation(name: string, choice: string): void;
  /** What the character does in a class of behaviour, or "" before the first choice. */
  behaviour(name: string): string;
  /** Choose again if the last action has had its time. */
  advance(time: number): void;
  /** Pick an action for the situation now. */
  choose(): void;
}

/** Fetch a .json file in characters/. It rejects if the file is missing, damaged or too new. */
export function loadPolicy(url: string | URL): Promise<Policy>;

/** Plays a policy's behaviours on the figure in its .glb file. Steps are taken on the spot. */
export class TaughtCharacter {
  constructor(policy: Policy, gltf: LoadedFigure, tools: AnimationTools);
  readonly policy: Policy;
}

/** A layer, as an exported .glb file or an audience's schedule lists it. */
export interface ClipLayer {
  name: string;
  blend: string;
  bones: string[];
  clips: string[];
  /** The clips that play once and then hold their last pose. The others loop. */
  held?: string[];
}

/** Plays exported clips in layers on an `AnimationMixer`, such as for an audience's schedule. */
export class ClipLayers {
  constructor(
    figure: object,
    animations: { name: string }[],
    layers: ClipLayer[],
    tools: AnimationTools,
  );
  /** Cross-fade a layer to a clip. The default is 0.7 seconds. */
  play(layer: string, clip: string, seconds?: number): void;
  /** Call this in each frame, with the seconds since the last. */
  update(seconds: number): void;
}
