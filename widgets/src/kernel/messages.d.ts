// Written by `python -m tests.ui.contract`. Do not edit it: each name here is a Python class,
// whose docstring explains it. A request is a pair of its arguments and its result.
import type { NoDetails, OrEmpty, Reference } from "./contract.js";
export interface Widgets {
  Audience: { traits: { _audience_state: Reference<"AudienceState">; _height: number | null;
        _module: string; _sources: Reference<"Sources">; _still_class: string;
        _viewport: Reference<"Viewport">; session: Reference<"Session"> }; requests: { } };
  AudienceState: { traits: { facts: AudienceFacts; scene: AudienceSetup }; requests: {
    "add posture attitudes": [NoDetails, null];
    "begin": [{ preset: string | Record<string, number>; room: string; members: number | null;
        seed: number }, null];
    "cause event": [{ event: string; place: string | number[] | null;
        time: number }, [number, number, number, number, string][]];
    "clips": [NoDetails, DataView<ArrayBuffer>];
    "follow": [{ model: string | null }, null];
    "log": [NoDetails, DataView<ArrayBuffer>];
    "models": [NoDetails, string[]];
    "ping": [NoDetails, null];
    "plan": [{ points: ([number, string | Record<string, number>])[] }, null];
    "postures": [NoDetails, DataView<ArrayBuffer>];
    "record": [NoDetails, string];
    "schedule": [NoDetails, DataView<ArrayBuffer>];
    "send to": [{ address: string }, null];
    "set": [{ setting: string | Record<string, number>; members: number[] | null }, null];
    "step": [{ silent: boolean; speaker: [number, Record<string, number[]>][] }, AudienceUpdate];
    "update so far": [{ since?: number }, AudienceUpdate];
    "vary": [{ variety?: number | null; influence?: number | null }, null]; } };
  AvatarImportState: { traits: { _viewport: Reference<"Viewport">;
        preview: Reference<"AvatarState">; reading: TaskStatus; sheet: AvatarSheet }; requests: {
    "add": [{ actor: string }, null];
    "begin": [{ sizes: number[] }, null];
    "cancel": [NoDetails, null];
    "change": [{ name: string; actors?: string[] | null;
        bones?: Record<string, string | null> | "auto" | null;
        height?: number | "auto" | null }, null];
    "open": [NoDetails, null];
    "ping": [NoDetails, null];
    "remove": [{ name: string }, null];
    "show": [{ name?: string | null }, null];
    "slice": [{ path: string; offset: number }, null]; } };
  AvatarState: { traits: { avatars: SentAvatar[]; names: string[] }; requests: {
    "choose audience": [{ names: string[] }, null];
    "ping": [NoDetails, null];
    "show audience": [NoDetails, null]; } };
  CancellableState: { traits: {  }; requests: {
    "cancel": [NoDetails, null];
    "ping": [NoDetails, null]; } };
  Compare: { traits: { _compare_state: Reference<"CompareState">; _height: number | null;
        _module: string; _sources: Reference<"Sources">; _still_class: string;
        _viewport: Reference<"Viewport">; session: Reference<"Session"> }; requests: { } };
  CompareState: { traits: { rescoring: TaskStatus; results: OrEmpty<ShownComparison>;
        running: TaskStatus; scores: OrEmpty<HistoryScores> }; requests: {
    "answers": [{ recording: string; actor: string }, DataView<ArrayBuffer>];
    "cancel": [NoDetails, null];
    "changes": [{ old: string; new: string | null }, LabelChangeList];
    "delete": [{ model: string }, null];
    "export": [{ kind: string }, DataView<ArrayBuffer>];
    "history chart": [{ attitude: string }, Record<string, any> | null];
    "matrices": [{ stage?: string; batch?: string; recording?: string }, [string, number[][]][]];
    "models": [{ attitude: string }, ModelRow[]];
    "moments": [{ name: string; label?: number | null; answer?: number | null; stage?: string;
        batch?: string; recording?: string }, MomentList];
    "overview": [{ attitude: string }, LabelTotals | null];
    "ping": [NoDetails, null];
    "plotly": [NoDetails, DataView<ArrayBuffer>];
    "rename": [{ model: string; name: string | null }, null];
    "rescore": [{ attitude: string }, null];
    "restore": [{ model: string }, string];
    "run": [{ attitude: string; recipes: [string, string][]; models: string[]; by: string }, null];
    "spread": [{ split: string | null; measure: string }, Record<string, any>];
    "star": [{ model: string; starred: boolean }, null];
    "stop rescoring": [NoDetails, null];
    "verdict": [{ name: string; other: string }, VerdictText]; } };
  Crowd: { traits: { _crowd_state: Reference<"CrowdState">; _height: number | null; _module: string;
        _sources: Reference<"Sources">; _still_class: string; _viewport: Reference<"Viewport">;
        session: Reference<"Session"> }; requests: { } };
  CrowdState: { traits: { cues: OrEmpty<PackedCues>; fitted: OrEmpty<FittedWeights>;
        fitting: TaskStatus; gaze: OrEmpty<CrowdGaze>; presets: CrowdPresets }; requests: {
    "cancel": [NoDetails, null];
    "fit": [NoDetails, null];
    "gaze": [{ recording: string; scorer: string | Record<string, number>;
        style: Record<string, any> }, null];
    "models": [NoDetails, CrowdModel[]];
    "ping": [NoDetails, null];
    "sample": [NoDetails, null];
    "save": [{ name: string; weights: Record<string, number> }, string];
    "save choice": [{ attitude: string; [key: string]: any }, null];
    "saved choice": [{ attitude: string }, Record<string, any> | null];
    "what if": [{ recording: string; time: number; moves: Record<string, number[]>;
        scorer: string | Record<string, number>; style: Record<string, any> }, WhatIfGaze]; } };
  Dashboard: { traits: { _has_start_page: boolean; _later_pages: string[]; _module: string;
        _requests: Reference<"DashboardState">; _sources: Reference<"Sources">;
        _still_class: string; _viewport: Reference<"Viewport">; session: Reference<"Session"> };
        requests: { } };
  DashboardState: { traits: {  }; requests: {
    "page": [{ name: string }, string];
    "ping": [NoDetails, null]; } };
  DownloadState: { traits: { caution: string; exporting: TaskStatus; ready: number }; requests: {
    "cancel": [NoDetails, null];
    "fetch": [{ file?: number }, DataView<ArrayBuffer>];
    "ping": [NoDetails, null]; } };
  ErasableState: { traits: {  }; requests: {
    "ping": [NoDetails, null]; } };
  ExportState: { traits: { caution: string; engines: [string, string][]; exporting: TaskStatus;
        latest: OrEmpty<LatestExport>; ready: number }; requests: {
    "cancel": [NoDetails, null];
    "export onnx": [{ ticket: string; title: string; axes: string; sensor_height?: number;
        sensor_tilt?: number }, null];
    "export package": [{ ticket: string; title: string | null; engine: string }, null];
    "fetch": [{ file?: number }, DataView<ArrayBuffer>];
    "ping": [NoDetails, null];
    "try example": [{ ticket: string; title: string; recording: string | null;
        actor: string | null }, null]; } };
  GuideState: { traits: {
        clips: ([string, string, number, number, string] | [string, string, number, number, string, number, string, number])[];
        result: ToolResult; seconds: number; upcoming: OrEmpty<PackedMotion>; working: TaskStatus };
        requests: {
    "accept": [{ recording: string; actor: string; attitude: string;
        proposed: [number, number, string][] }, null];
    "answer": [{ attitude: string;
        clip: [string, string, number, number, string] | [string, string, number, number, string, number, string, number];
        value: number | null;
        following: [string, string, number, number, string] | [string, string, number, number, string, number, string, number] | null }, null];
    "cancel": [NoDetails, null];
    "close": [NoDetails, null];
    "open": [{ tool: string; ticket: number; time?: number; start?: number; end?: number }, null];
    "ping": [NoDetails, null];
    "queue": [{ seconds: number }, null];
    "restore labels": [{ attitude: string; revision: number }, null]; } };
  Import: { traits: { _avatar: Reference<"AvatarImportState">; _height: number | null;
        _labels: Reference<"LabelImportState">; _level: Reference<"LevelImportState">;
        _logs: Reference<"LogImportState">; _module: string;
        _recording_list_state: Reference<"RecordingListState">; _sources: Reference<"Sources">;
        _still_class: string; _video: Reference<"VideoImportState">;
        _viewport: Reference<"Viewport">; _zones: Reference<"ZoneImportState">;
        session: Reference<"Session"> }; requests: { } };
  LabelImportState: { traits: { reading: TaskStatus; report: OrEmpty<LabelImportReport>;
        shown: OrEmpty<LabelFilesPreview> }; requests: {
    "begin": [{ sizes: number[] }, null];
    "cancel": [NoDetails, null];
    "clear report": [NoDetails, null];
    "import": [{ recording?: string | null; annotator?: string; add_values?: boolean;
        source?: string; attitude?: string; tiers?: Record<string, Record<string, string>>;
        offset?: number | null; gaps?: string; time_unit?: string; rate?: number | null;
        label_columns?: string[] }, null];
    "import subtitles": [{ recording: string | null; offset: number }, null];
    "ping": [NoDetails, null];
    "show": [{ recording?: string | null; annotator?: string; add_values?: boolean; source?: string;
        attitude?: string; tiers?: Record<string, Record<string, string>>; offset?: number | null;
        gaps?: string; time_unit?: string; rate?: number | null; label_columns?: string[] }, null];
    "slice": [{ path: string; offset: number }, null]; } };
  LevelImportState: { traits: { adding: TaskStatus; axes: string[]; chosen: OrEmpty<ChosenLevel>;
        names: string[]; paths: Reference; playback: Reference<"Playback">; showing: TaskStatus;
        viewport: Reference<"Viewport"> }; requests: {
    "add": [NoDetails, null];
    "assign": [{ name: string; recordings: string[] | null }, null];
    "begin": [{ sizes: number[] }, null];
    "cancel": [NoDetails, null];
    "fit": [{ name: string }, null];
    "open": [NoDetails, null];
    "ping": [NoDetails, null];
    "place": [{ name: string; changes: Record<string, any> }, null];
    "remove": [{ name: string }, null];
    "show": [{ name?: string | null; recording?: string | null }, null];
    "slice": [{ path: string; offset: number }, null]; } };
  LevelState: { traits: { shown: OrEmpty<ShownLevel> }; requests: {
    "ping": [NoDetails, null]; } };
  Live: { traits: { _height: number | null; _model_state: Reference<"ModelState">; _module: string;
        _sources: Reference<"Sources">; _still_class: string;
        _stream_state: Reference<"StreamState">; _stream_viewport: Reference<"Viewport">;
        _viewport: Reference<"Viewport">; session: Reference<"Session"> }; requests: { } };
  LogImportState: { traits: { endings: string[]; held_endings: string[]; importing: TaskStatus;
        logs: DroppedLog[]; playback: Reference<"Playback">; reading: TaskStatus;
        report: OrEmpty<ImportSummary>; shown: OrEmpty<LogPreview>;
        survey: Record<string, ["problem" | "warning" | "other" | "", string]>;
        videos: Record<string, string> }; requests: {
    "begin": [{ sizes: number[] }, null];
    "cancel": [NoDetails, null];
    "find logs": [{ mapping: Record<string, any> }, null];
    "forget": [NoDetails, null];
    "import": [{ mapping: Record<string, any>; details: Record<string, any>; skip: string[];
        replacing: boolean; held?: Record<string, number> | null }, null];
    "load mapping": [{ name: string }, Record<string, any>];
    "ping": [NoDetails, null];
    "place": [{ at: number[]; towards: number[] | null }, Record<string, any>];
    "save mapping": [NoDetails, DataView<ArrayBuffer>];
    "show": [{ log: string; mapping: Record<string, any> }, null];
    "slice": [{ path: string; offset: number }, null];
    "stop reading": [NoDetails, null]; } };
  MediaState: { traits: { shown: OrEmpty<ShownMedia>; waveform: OrEmpty<Waveform> }; requests: {
    "ping": [NoDetails, null]; } };
  ModelState: { traits: {  }; requests: {
    "choose": [{ model: number | null }, null];
    "describe": [NoDetails, ModelChoice];
    "ping": [NoDetails, null];
    "preview": [{ recording: string; actor: string; rules: RuleFields[] }, DataView<ArrayBuffer>];
    "triggers": [{ attitude: string; rules: RuleFields[] }, null]; } };
  Page: { traits: { _height: number | null; _module: string; _sources: Reference<"Sources">;
        _still_class: string; _viewport: Reference<"Viewport">; session: Reference<"Session"> };
        requests: { } };
  Playback: { traits: { avatars: Reference<"AvatarState">; followers: string[]; lanes: ShownLanes;
        level: Reference<"LevelState">; media: Reference<"MediaState">;
        motion: OrEmpty<PackedMotion>; person: string; playhead: SharedPlayhead;
        zones: Reference<"ZoneState"> }; requests: {
    "add lane": [{ signal: any; name?: string | null }, null];
    "offered lanes": [NoDetails, LaneGroup[]];
    "ping": [NoDetails, null];
    "remove lane": [{ name: string }, null];
    "report": [{ key: string; revision: number; values: Record<string, any> }, null]; } };
  PlaybackView: { traits: { _module: string; _playback: Reference<"Playback">;
        _sources: Reference<"Sources">; _still_class: string; playing: boolean;
        selection: [number, number] | null; session: Reference<"Session">; speed: number;
        time: number }; requests: { } };
  Plot: { traits: { _module: string; _playback: Reference<"Playback">;
        _plot_state: Reference<"PlotState">; _sources: Reference<"Sources">; _still_class: string;
        playing: boolean; selection: [number, number] | null; session: Reference<"Session">;
        speed: number; time: number }; requests: { } };
  PlotState: { traits: { columns: string[]; figure: Record<string, any>; recording: string };
        requests: {
    "ping": [NoDetails, null];
    "plotly": [NoDetails, DataView<ArrayBuffer>];
    "show": [{ row: Record<string, any> }, null]; } };
  ProjectState: { traits: {  }; requests: {
    "ping": [NoDetails, null]; } };
  ProjectWatcher: { traits: {
        _changes: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number>;
        _damaged: boolean; _problem: string }; requests: {
    "ping": [NoDetails, null];
    "restore": [NoDetails, string]; } };
  Record: { traits: { _height: number | null; _module: string;
        _record_state: Reference<"RecordState">; _sources: Reference<"Sources">;
        _still_class: string; _viewport: Reference<"Viewport">; session: Reference<"Session"> };
        requests: { } };
  RecordState: { traits: {  }; requests: {
    "add": [NoDetails, string];
    "add piece": [{ number: number; events: [number, string, string][];
        subtitles: [number, number, string][] }, LatestReading | null];
    "answer": [{ recording: string; answers: Record<string, string> }, null];
    "audio": [{ stage: number }, DataView<ArrayBuffer> | null];
    "begin": [{ sizes: number[] }, null];
    "finish": [{ partial: boolean }, string | null];
    "open": [{ scenario: string; spot: string; participant: string; model: string }, StudyPlan];
    "options": [NoDetails, StudyOptions];
    "ping": [NoDetails, null];
    "plan": [{ scenario: string }, ScenarioPlan];
    "slice": [{ path: string; offset: number }, null];
    "stage report": [NoDetails, StageReport];
    "start": [{ stage: number; height: number; device: string }, null]; } };
  RecordingList: { traits: { _height: number; _module: string; _sources: Reference<"Sources">;
        _still_class: string; session: Reference<"Session"> }; requests: { } };
  RecordingListState: { traits: { caution: string; exporting: TaskStatus; ready: number };
        requests: {
    "cancel": [NoDetails, null];
    "describe": [{ recording: string; metadata: Record<string, string | null> }, null];
    "erase": [{ participant: string; dry_run: boolean }, Erasure];
    "export": [{ ending: string; recording: string | null }, null];
    "fetch": [{ file?: number }, DataView<ArrayBuffer>];
    "participants": [NoDetails, string[]];
    "ping": [NoDetails, null];
    "purge": [{ recordings: string[] }, null];
    "remove": [{ recordings: string[] }, null];
    "removed": [NoDetails, string[]];
    "rename": [{ recording: string; name: string }, null];
    "restore": [{ recording: string }, string]; } };
  Replay: { traits: { _height: number; _module: string; _playback: Reference<"Playback">;
        _sources: Reference<"Sources">; _still_class: string; _viewport: Reference<"Viewport">;
        playing: boolean; selection: [number, number] | null; session: Reference<"Session">;
        speed: number; time: number }; requests: { } };
  RestorePage: { traits: { _module: string; _problem: string; _requests: Reference<"RestoreState">;
        _sources: Reference<"Sources">; _still_class: string }; requests: { } };
  RestoreState: { traits: {  }; requests: {
    "ping": [NoDetails, null];
    "restore": [NoDetails, string]; } };
  Scores: { traits: { _module: string; _sources: Reference<"Sources">; _still_class: string;
        session: Reference<"Session"> }; requests: { } };
  Session: { traits: { _annotators: Record<string, AnnotatorCount>;
        _changes: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number>;
        _coverage: Record<string, string>; _damaged: boolean;
        _export_state: Reference<"ExportState">; _guide: Reference<"GuideState">;
        _labels: ShownLabels; _model: OrEmpty<ShownModel>; _overview: Overview;
        _playback: Reference<"Playback">; _problem: string; _train_state: Reference<"TrainState">;
        actor: string | null; annotator: string; attitude: string | null; auto: boolean;
        blind: "" | "blind" | "test"; playing: boolean; recording: string | null;
        selection: [number, number] | null; speed: number; time: number }; requests: {
    "cancel": [NoDetails, null];
    "edit": [{ recording: string; actor: string; attitude: string; changes: SpanEdit[];
        stroke?: string | null; unfinished?: boolean }, string[]];
    "ping": [NoDetails, null];
    "restore": [NoDetails, string];
    "resume": [{ blind: string; annotator: string | null; recording: string | null;
        actor?: string | null; attitude?: string | null }, null];
    "save attitude": [{ old: string | null; name: string; values: string[]; kind?: string;
        sided?: boolean }, null];
    "select": [{ recording?: string; attitude?: string; actor?: string;
        annotator?: string }, string | null];
    "train": [NoDetails, null];
    "undo or redo": [{ action: "undo" | "redo" }, ReversedStep | null];
    "view closed": [NoDetails, null];
    "view opened": [NoDetails, null]; } };
  SessionView: { traits: { _module: string; _sources: Reference<"Sources">; _still_class: string;
        session: Reference<"Session"> }; requests: { } };
  SharedState: { traits: {  }; requests: {
    "ping": [NoDetails, null]; } };
  ShownProject: { traits: { _annotators: Record<string, AnnotatorCount>;
        _changes: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number>;
        _coverage: Record<string, string>; _damaged: boolean; _labels: ShownLabels;
        _model: OrEmpty<ShownModel>; _overview: Overview; _playback: Reference<"Playback">;
        _problem: string; _train_state: Reference<"TrainState">; blind: "" | "blind" | "test";
        playing: boolean; selection: [number, number] | null; speed: number; time: number };
        requests: {
    "ping": [NoDetails, null];
    "restore": [NoDetails, string]; } };
  Sources: { traits: { digest: string; files: Record<string, string> }; requests: {
    "ping": [NoDetails, null]; } };
  StartPage: { traits: { _module: string; _problem: string; _requests: Reference<"StartState">;
        _sources: Reference<"Sources">; _still_class: string }; requests: { } };
  StartState: { traits: { building: TaskStatus; folder: string; recent: RecentProject[];
        sample: string }; requests: {
    "cancel": [NoDetails, null];
    "create": [{ name: string }, string];
    "example logs": [NoDetails, DataView<ArrayBuffer>];
    "find": [{ folder: string }, string];
    "forget": [{ key: string }, null];
    "open": [{ key: string }, string];
    "ping": [NoDetails, null];
    "sample": [{ reception: boolean }, null]; } };
  StreamState: { traits: { detecting: RunningModel; holds: HeldLabel[]; moments: HeldLabel[];
        playback: Reference<"Playback">; playing: TaskStatus; saving: TaskStatus;
        status: StreamStatus; tick: OrEmpty<StreamTick> }; requests: {
    "hold": [{ actor: string; value: number | null; time: number; participant: string }, null];
    "listen": [{ port: number; axes: string; open_: boolean; send_to?: string | null;
        character?: number[] | null; sensor_height?: number; sensor_tilt?: number }, null];
    "mark": [{ actor: string; value: number; time: number }, null];
    "ping": [NoDetails, null];
    "play": [{ recording: string; speed: number }, null];
    "record": [{ participant?: string }, null];
    "stop": [NoDetails, null];
    "stop playing": [NoDetails, null];
    "stop recording": [NoDetails, null];
    "train": [NoDetails, null];
    "unmark": [NoDetails, null]; } };
  Studio: { traits: { _height: number | null; _module: string; _sources: Reference<"Sources">;
        _still_class: string; _viewport: Reference<"Viewport">; session: Reference<"Session"> };
        requests: { } };
  SuggestionQueue: { traits: { _module: string; _sources: Reference<"Sources">;
        _still_class: string; session: Reference<"Session"> }; requests: { } };
  Teach: { traits: { _height: number | null; _module: string; _sources: Reference<"Sources">;
        _still_class: string; _teach_state: Reference<"TeachState">;
        _viewport: Reference<"Viewport">; session: Reference<"Session"> }; requests: { } };
  TeachState: { traits: { _viewport: Reference<"Viewport">; avatar: OrEmpty<ShownAvatar>;
        character: OrEmpty<ShownCharacter>; given: ([number, string | null, number])[];
        learned: OrEmpty<LearnedMap>; names: string[] }; requests: {
    "check avatar": [NoDetails, null];
    "clip keys": [{ name: string; loop: boolean }, DataView<ArrayBuffer>];
    "clips": [NoDetails, DataView<ArrayBuffer>];
    "hold": [{ situation: Record<string, string> }, null];
    "next": [NoDetails, Step[]];
    "offer clips": [NoDetails, OfferedClips];
    "open": [{ name?: string | null }, null];
    "perform": [NoDetails, Step[]];
    "ping": [NoDetails, null];
    "policy": [NoDetails, DataView<ArrayBuffer>];
    "rate": [{ number: number; rating: number; part: string | null }, boolean];
    "record": [NoDetails, string];
    "redo": [NoDetails, boolean];
    "remove": [NoDetails, null];
    "reveal": [NoDetails, number];
    "save": [{ name: string; learner: string; fresh: boolean;
        clips?: [string, string][] | null }, null];
    "start performance": [{ rival: Record<string, string> | null;
        held: Record<string, string> }, Performer[]];
    "undo": [NoDetails, boolean];
    "vocabulary": [NoDetails, DataView<ArrayBuffer>]; } };
  Timeline: { traits: { _module: string; _playback: Reference<"Playback">;
        _sources: Reference<"Sources">; _still_class: string; playing: boolean;
        selection: [number, number] | null; session: Reference<"Session">; speed: number;
        time: number }; requests: { } };
  TrainPanel: { traits: { _module: string; _sources: Reference<"Sources">; _still_class: string;
        session: Reference<"Session"> }; requests: { } };
  TrainState: { traits: { choice: TrainingChoice; effect: OrEmpty<ShownEffect>;
        inputs: ChosenInputs; scoring: ScoringStatus; training: TrainingStatus; unusual: string[] };
        requests: {
    "adjust choice": [{ features?: string | null; settings?: Record<string, any> | null }, null];
    "choose": [{ recipe: string; features: string | null; settings: Record<string, any> }, null];
    "choose input": [{ base?: string | null; signal?: [string, boolean] | null;
        partner?: string | null; zone?: [string, boolean] | null }, null];
    "clear choice": [{ text: string }, null];
    "learn from": [{ annotator: string | null }, null];
    "offered inputs": [NoDetails, OfferedInputs];
    "ping": [NoDetails, null]; } };
  UploadState: { traits: {  }; requests: {
    "begin": [{ sizes: number[] }, null];
    "ping": [NoDetails, null];
    "slice": [{ path: string; offset: number }, null]; } };
  VideoImportState: { traits: { adding: TaskStatus; viewport: Reference<"Viewport"> }; requests: {
    "add": [{ recording: string }, null];
    "begin": [{ sizes: number[] }, null];
    "cancel": [NoDetails, null];
    "drop upload": [NoDetails, null];
    "ping": [NoDetails, null];
    "remove": [{ recording: string }, null];
    "slice": [{ path: string; offset: number }, null];
    "sound offset": [{ recording: string; offset: number }, null];
    "video offset": [{ recording: string; offset: number }, null];
    "videos": [NoDetails, Record<string, ListedVideo>]; } };
  View: { traits: { _module: string; _sources: Reference<"Sources">; _still_class: string };
        requests: { } };
  Viewport: { traits: { figures: Reference; level: Reference; renderer: Reference;
        samples: Record<string, Reference>; sun: Reference }; requests: {
    "ping": [NoDetails, null]; } };
  ZoneImportState: { traits: { measuring: TaskStatus; totals: OrEmpty<ZoneTotals>;
        viewport: Reference<"Viewport"> }; requests: {
    "add": [{ name: string; corners: number[][]; heights: number[] | null }, string];
    "cancel": [NoDetails, null];
    "change": [{ name: string; new_name?: string; corners?: number[][];
        heights?: number[] | null }, string];
    "csv": [NoDetails, DataView<ArrayBuffer>];
    "measure": [{ key: string; recording: string | null; attitude: string | null }, null];
    "named object": [{ name: string }, [string, string, number[][], number[]]];
    "object names": [NoDetails, string[]];
    "objects at": [{ point: number[]; eye: number[] }, [string, string, number[][], number[]][]];
    "ping": [NoDetails, null];
    "remove": [{ name: string }, null]; } };
  ZoneState: { traits: { asked: string; heatmap: OrEmpty<PackedHeatmap>; status: TaskStatus;
        zones: ShownZone[] }; requests: {
    "cancel": [NoDetails, null];
    "draw": [{ key: string; choice: HeatmapChoice }, null];
    "ping": [NoDetails, null]; } };
}
export interface AgreedRow { start: number; end: number; value: number }
export interface AnnotatorCount { count: number; mine: boolean; others: boolean }
export interface Attitude { name: string; values: string[]; kind: string; sided: boolean }
export interface AudienceFacts { groups: Record<string, string[]>;
        presets: Record<string, Record<string, number>>; codes: Record<string, string[]>;
        rooms: string[]; repertoire: Repertoire }
export interface AudienceSetup { name: string; room: Room; seats: number[][]; yaws: number[];
        speaker: number[]; places: Record<string, number[]>; seed: number; simulated: boolean;
        run: number }
export interface AudienceUpdate { since: number; poses: number[][][];
        turns: [number, number, number, number, string][]; settings: number[][];
        engagement: number | null }
export interface AvatarDetails { name: string; height: number | null; problem: string;
        notes: string[]; bones: Record<string, string>; corrected: string[]; missing: string[];
        nodes: NodeChoice[] }
export interface AvatarRig { placement: number[]; rest_placement: number[]; bind_pose: number[][];
        joints: Record<string, number[]>; parents: Record<string, string>;
        frames: Record<string, number[]>; knuckles: Knuckle[]; viewpoint: number[];
        head_width: number; girth: number; foot_length: number; eye_range: number;
        driven: DrivenNode[] }
export interface AvatarSheet { avatars: [string, string[]][]; actors: string[];
        chosen: AvatarDetails | null }
export interface CharacterBuild { heights: Record<string, number>; shoulder: number[]; arm: number;
        looking: number; swings: number; resting: number[][]; explaining: number[];
        gestures: Record<string, PlannedGesture>; gaze: ScriptedGaze }
export interface ChosenInputs { base: string; signals: string[]; partner: string; zones: string[] }
export interface ChosenLevel { name: string; placement: Placement; recordings: string[] | null;
        drawn_in: string[]; recording: string | null; triangles: number; warnings: string[] }
export interface Classes { names: string[]; choices: string[][] }
export interface ClipSummary { name: string; seconds: number; loop: boolean; suggested: boolean;
        note: string }
export interface ContenderRow { name: string; saved: boolean; recipe: string; features: string;
        baseline: boolean; measures: Record<string, number | null>; words: string }
export interface CrowdGaze { recording: string; people: string[]; rate: number;
        scores: DataView<ArrayBuffer>; labels: LabelRow[][]; looks?: PackedGaze; tally?: number[][];
        problem?: string }
export interface CrowdModel { title: string; recipe: string;
        weights: Record<string, number> | null }
export interface CrowdPresets { published: Record<string, number>; equal: Record<string, number>;
        style: GazeStyle }
export interface CueSwitches { features: string; off: string[] }
export interface DetectedAttitude { attitude: string; values: string[]; kind: string }
export interface DrivenNode { node: number; bone: string; carrier: string; origin: number[];
        to_parent: number[][]; before: number[]; after: number[] }
export interface DroppedLog { name: string; files: number; index: Record<string, any> }
export interface Erasure { recordings: string[]; edits: number; models: string[]; notes: string[];
        videos: number }
export interface Event { time: number; name: string; actor: string | null }
export interface FittedWeights { title: string; weights: Record<string, number>; notes: string[];
        table: TableData }
export interface FloorPlan { start: number; people: number[][]; character: number[] | null }
export interface Furniture { kind: string; position: [number, number, number];
        size: [number, number, number]; turn: number; colour: string }
export interface GazeStyle { margin: number; dwell: number; share: number; glance: number;
        interest: number; plain: boolean }
export interface Guess { topic: string; what: string; evidence: string }
export interface HeatmapChoice { trails: boolean; heat: "" | "stood" | "looked"; recording: string;
        all: boolean; attitude: string | null; value: number | null }
export interface HeldLabel { actor: string; attitude: string; value: number; start: number;
        end?: number }
export interface HistoryScores { attitude: string; headings: string[];
        changes: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number>;
        rows: ([number, (number | null)[], string])[] }
export interface ImportSummary { added: number; already: number; notes: string[];
        warnings: string[]; attitudes: string[]; first: string }
export interface Knuckle { bone: string; parent: string; axis: number[]; curled: number }
export interface LabelChangeList { count: number; moments: MomentRow[];
        kinds: [string, string, number, number][] }
export interface LabelFilesPreview { files: string[]; are_subtitles: boolean; spans: number;
        recordings: [string, number][]; problem: string; notes: string[]; warnings: string[];
        sources: string[]; tiers: TierPreview[] }
export interface LabelImportReport { added: number; already: number; notes: string[];
        warnings: string[]; attitudes: string[]; first: string; changes: number;
        as_subtitles: boolean }
export interface LabelRow { start: number; end: number; value: number; annotator: string | null;
        mark: string }
export interface LabelTotals { tables: TableData[]; charts: Record<string, any>[] }
export interface LaneGroup { title: string; lanes: [string, string][] }
export interface LatestExport { ticket: string; steps: string[] }
export interface LatestReading { value: string | null; event: string | null; level: number | null;
        probability: number; on: string[]; fired: string[] }
export interface LearnedMap { words: string[]; situations: string[]; behaviours: [string, string][];
        liking: number[][]; doubt: number[][]; ratings: number[][]; covered: Record<string, number>;
        count: number }
export interface Line { start: number; end: number; text: string; thing: string | null;
        points: boolean; gesture: string | null }
export interface ListedRecipe { name: string; about: string; group: string; features: string;
        kinds: string[]; baseline: boolean; settings: ListedSetting[] }
export interface ListedRecording { name: string; code: string; shown: string; duration: number;
        people: string[]; partial: boolean; participant: string; stage: string; about: string }
export interface ListedSetting { name: string; value: string | number | boolean; about: string;
        choices: string[] }
export interface ListedVideo { name: string; size: number; codec: string; duration: number;
        rate: number; notes: string[] }
export interface LiveModel { title: string; rate: number; threshold: number | null;
        values: string[]; attitude: string; kind: string; delay: number;
        levels: [number, number] | null }
export interface LogPreview { name: string; recordings: PreviewedRecording[];
        plan: FloorPlan | null; problem?: string; guesses?: Guess[]; questions?: MappingQuestion[];
        warnings?: string[]; notes?: string[]; mapping?: Record<string, any>; columns?: string[];
        unused?: string[]; remembered?: Record<string, any>;
        choices?: Record<string, [string, string[]][]> }
export interface MappingAnswer { title: string; mapping: Record<string, any> }
export interface MappingQuestion { topic: string; problem: string; answers: MappingAnswer[] }
export interface ModelChoice { attitude: string | null; models: [number, string][];
        chosen: number | null; model: LiveModel | null; seen: "recording" | "person" | "" | null;
        rules: RuleFields[] }
export interface ModelRow { id: number; title: string; name: string | null; recipe: string;
        features: string; created: string; starred: boolean; labelled_seconds: number;
        restored_from: string | null; annotator: string | null; saw_erased: boolean }
export interface MomentList { count: number; moments: MomentRow[] }
export interface MomentRow { recording: string; actor: string; start: number; end: number;
        before?: string; after?: string }
export interface NodeChoice { name: string; place: number[]; parent_place: number[] }
export interface OfferedClips { summaries: ClipSummary[]; most: number }
export interface OfferedInputs { signals: string[]; partners: string[]; zones: string[] }
export interface Overview { title: string; path: string; readOnly: boolean; simulated: boolean;
        allSimulated: boolean; unnamed: number; toTry: string | null; attitudes: Attitude[];
        recipes: ListedRecipe[]; featureSets: string[]; recordings: ListedRecording[];
        nameWarnings: string[]; displayNames: Record<string, string> }
export interface PackedActor { name: string; parts: string[] }
export interface PackedAudio { data: DataView<ArrayBuffer>; type: string }
export interface PackedCues { key: string; names: string[]; data: DataView<ArrayBuffer>;
        absent: string[] }
export interface PackedGaze { rate: number; targets: DataView<ArrayBuffer>;
        reasons: DataView<ArrayBuffer>; reasonNames: string[]; turns: DataView<ArrayBuffer> }
export interface PackedHeatmap { key: string; anchor: number[]; segments: DataView<ArrayBuffer>;
        segmentValues: DataView<ArrayBuffer>; tiles: DataView<ArrayBuffer>;
        tileValues: DataView<ArrayBuffer>; tileSeconds: DataView<ArrayBuffer>; cell: number;
        recordings: number; elsewhere: number; damaged: number; seconds: number; eyeSeconds: number;
        targets: [string, number][] }
export interface PackedLane { name: string; title: string; note?: string;
        curve?: DataView<ArrayBuffer>; rate?: number; spans?: [number, number, number][];
        values?: string[] }
export interface PackedMotion { name: string; key: string; duration: number; rate: number;
        gap: number; times: DataView<ArrayBuffer>; poses: DataView<ArrayBuffer>; origin: number[];
        actors: PackedActor[]; audio: PackedAudio | null; room: Room | null; props: PackedProp[];
        subtitles: Subtitle[]; events: Event[]; floor?: number }
export interface PackedPredictions { title: string; rate: number;
        probability: DataView<ArrayBuffer>; decision: DataView<ArrayBuffer>;
        threshold: number | null; seen: "recording" | "person" | ""; events: ShownEvent[] | null;
        levels: [number, number] | null }
export interface PackedProp { name: string; shape: string; size: [number, number, number];
        colour: string }
export interface Performer { repertoire: Repertoire; clips: ShownClip[] }
export interface Placement { axes: string; scale: number; turn: number;
        move: [number, number, number] }
export interface PlannedGesture { sides: number[]; pose: number[]; swing: number }
export interface PlannedProp { name: string; shape: string; size: [number, number, number];
        colour: string; centre: number[] }
export interface PlannedSpot { name: string; position: number[]; turn: number }
export interface PlannedStage { name: string; instruction: string; seconds: number; script: Line[];
        audio: string | null; questions: SurveyQuestion[] }
export interface Playhead { time: number; playing: boolean; speed: number;
        selection: [number, number] | null; report_rate: number }
export interface Pose { name: string; body: number[]; swing: number[]; hertz: number;
        limbs: (Reach | null)[] }
export interface PreviewedRecording { name: string; duration: number; rate: number;
        people: string[]; tracked: Record<string, number>; metadata: Record<string, any> }
export interface Reach { at: string; place: number[]; rotation: number[]; bend: number[];
        grip: number[]; move: number[]; hertz: number }
export interface Reaction { trigger: string; line: Line }
export interface RecentProject { key: string; title: string; path: string; opened: number }
export interface Repertoire { rest: Pose; classes: Pose[][]; desk: number | null }
export interface ReportSection { title?: string; text?: string; warning?: boolean;
        moments?: [string, string, number, number, string][]; bars?: [string, number, string][];
        switches?: CueSwitches; curve?: [number, number][] }
export interface ReversedStep { origin: string; spans: number; recordings: string[];
        recording: string; actor: string; attitude: string; start: number; end: number }
export interface Room { size: [number, number, number]; furniture: Furniture[] }
export interface RuleFields { kind: "trigger" | "score"; name: string; when: string;
        reaches?: number; seconds?: number; release?: number | null; cooldown?: number;
        gain?: number; loss?: number; most?: number; start?: number }
export interface RunningModel { model?: LiveModel; rules?: RuleFields[]; problem?: string }
export interface ScenarioPlan { title: string; consent: string; room: Room;
        entrance: [number, number]; props: PlannedProp[];
        sights: [string, [number, number, number]][]; spots: PlannedSpot[]; stages: PlannedStage[];
        reactions: Reaction[]; layout: [string, string, number][]; figure: CharacterBuild }
export interface ScoringStatus { busy: boolean; task?: string; fraction?: number; problem?: string;
        cancelled?: boolean; attitude?: string; rows?: ([string, (number | null)[]])[];
        measures?: ([string, Record<string, number | null>])[]; words?: string; standing?: string;
        notes?: string[];
        changes?: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number> }
export interface ScriptedGaze { ignore_beyond: number; fade_width: number; body_share: number;
        max_body_yaw: number; max_thing_yaw: number; hips_share: number; max_neck_yaw: number;
        pitch_share: number; pointing_yaw: [number, number]; pointing_pitch: [number, number];
        pointing_roll: number }
export interface SentAvatar { name: string; actors: string[]; height: number | null;
        model: SentModel; drawn_nodes: number[]; rig: AvatarRig }
export interface SentMesh { mesh: string; node: number; skin: number | null }
export interface SentModel { nodes: string[]; parents: (number | null)[]; skins: SentSkin[];
        meshes: SentMesh[]; triangles: number }
export interface SentSkin { skeleton: string; joints: number[]; inverse_binds: number[][] }
export interface SharedPlayhead { values: Playhead; revisions: Record<string, number> }
export interface ShownAvatar { file: string; clips: string[]; problem: string }
export interface ShownCharacter { repertoire: Repertoire; clips: ShownClip[]; name: string;
        learner: string; steps: number[][]; opened: number; displayNames: Record<string, string>;
        states: Classes; actions: Classes; hasRules: boolean }
export interface ShownClip { name: string; loop: boolean }
export interface ShownComparison { attitude: string; kind: string; title: string; values: string[];
        classes: string[]; rate: number; sharesPeople: boolean; notes: string[];
        verdicts: VerdictText[]; labelFlicker: number; rows: ContenderRow[];
        groups: Record<string, string[]>; weights: WeightsTable[]; statistics: StatisticsTable[];
        statisticsNote: string;
        changes: Record<"recordings" | "attitudes" | "labels" | "models" | "choices" | "assets" | "erasures" | "restores", number>;
        seconds: number }
export interface ShownEffect { model: string; text: string;
        contradictions: [string, string, number, number, string][] }
export interface ShownEvent { time: number; value: number; probability: number | null;
        outcome: "found" | "missed" | "false alarm" | "unchecked" }
export interface ShownLabels { recording: string | null; actor: string | null;
        attitude: string | null; annotator: string; spans: LabelRow[];
        tracks: [string, LabelRow[]][]; agreed: AgreedRow[]; canUndo: boolean; canRedo: boolean }
export interface ShownLanes { shown: PackedLane[] }
export interface ShownLevel { file: string; size: number[]; middle: number[] }
export interface ShownMedia { poses: string; soundOffset: number; video: ShownVideo | null;
        problem: string; isLeftOut: boolean }
export interface ShownModel { title: string; recipe: string; features: string; hasPartner: boolean;
        people: number; groups: boolean; annotator: string | null; labelledSeconds: number;
        notes: string[]; current: boolean; zoneChanges: string[]; isEarlier: boolean;
        now?: PackedPredictions; last?: PackedPredictions; disagreements?: [number, number][];
        remembered?: [number, number][] }
export interface ShownVideo { address: string; offset: number; duration: number; rate: number;
        hasSound: boolean; advice: string }
export interface ShownZone { name: string; corners: number[][]; heights: number[] | null;
        fill: number[][][] }
export interface SpanEdit { start: number; end: number; value: number | null }
export interface StageReport { gaps: string; attitudes: string[] }
export interface StatisticsTable { columns: string[]; rows: any[]; title: string }
export interface Step { number: number; state: number[]; action: number[]; his: number[];
        places: [number, number]; speaking: [boolean, boolean] }
export interface StreamStatus { listening?: boolean; host?: string; port?: number;
        websocket?: string | null; websocket_problem?: string; arriving?: boolean;
        dropped?: Record<string, number>; warnings?: string[]; participant?: string;
        recording?: string | null; outcome?: string; saved?: string | null }
export interface StreamTick { time: number; present: string[]; poses: DataView<ArrayBuffer>;
        readings: [string, DataView<ArrayBuffer>][]; recorded?: number | null }
export interface StudyOptions { scenarios: string[]; models: [string, string][] }
export interface StudyPlan { title: string; consent: string; room: Room; entrance: [number, number];
        props: PlannedProp[]; sights: [string, [number, number, number]][]; spots: PlannedSpot[];
        stages: PlannedStage[]; reactions: Reaction[]; layout: [string, string, number][];
        figure: CharacterBuild; warnings: string[]; detects: DetectedAttitude | null }
export interface Subtitle { start: number; end: number; text: string }
export interface SurveyQuestion { name: string; text: string; answers: string[] }
export interface TableData { columns: string[]; rows: any[] }
export interface TaskStatus { busy: boolean; task?: string; fraction?: number; problem?: string;
        cancelled?: boolean }
export interface TierPreview { title: string; attitude: string | null; actor: string | null;
        annotator: string | null; recording: string | null; count: number; values: string[];
        marks: [number, number, number][] }
export interface ToolResult { ticket?: number; sections?: ReportSection[]; annotators?: string[];
        steps?: TableData; proposals?: [number, number, string, number, boolean][];
        recording?: string; actor?: string | null }
export interface TrainingChoice { recipe: string; features: string; settings: Record<string, any>;
        annotator: string | null }
export interface TrainingStatus { busy: boolean; task?: string; fraction?: number; problem?: string;
        cancelled?: boolean; curves: [string, [number, number][]][]; attitude?: string }
export interface VerdictText { call: string; claim: string; grounds: string }
export interface Waveform { poses: string; isOfVideo: boolean; rate: number;
        peaks?: DataView<ArrayBuffer>; note: string }
export interface WeightsTable { columns: string[]; rows: any[]; name: string; key: string }
export interface WhatIfGaze { scores: [string, number][]; cues: [string, number[]][];
        target: string | null; reason: string; turn: number[] }
export interface ZoneTotal { zone: string; value: string | null; inside: number; visits: number;
        looking: number; tracked: number }
export interface ZoneTotals { key: string; rows: ZoneTotal[]; recordings: number;
        hasGroups: boolean }
