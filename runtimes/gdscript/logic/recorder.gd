extends Node
## The logic of [BodyLanguageRecorder], which writes a scene's actors to a file for each take.

## A take has started, in the file at this path.
signal started(file_path)
## A take has ended, and its file is complete.
signal stopped(file_path)

const Feed = preload("feed.gd")
const Recorder = preload("../core/recorder.gd")
const Versions = preload("../core/versions.gd")

const AXES = "godot"
const LONGEST_STEM = 40
const SAFE_LETTERS = "abcdefghijklmnopqrstuvwxyz0123456789-"
const UNWRITABLE = "The recorder cannot write %s. Check that the folder is writable and has room."

## The latest take's file, as the operating system names it.
var path: String = ""
## Why the latest take could not be written, or "".
var error: String = ""

# The exported fields belong to the node's script, which extends this one and sets the files.
var _fields = self
var _files
var _file = null
var _recorder = null
var _feed = null


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	set_process_priority(Feed.PROCESS_PRIORITY)
	if _fields.record_on_start:
		start()


func _process(delta: float) -> void:
	if is_recording():
		_feed.send(_recorder, get_tree(), _fields.actors, delta)
		if error != "":
			stop()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PAUSED and is_recording():
		_feed.was_paused = true
		flush()
	elif what == NOTIFICATION_EXIT_TREE:
		stop()


## Starts a take in a new file. Any take that is under way ends first.
func start() -> void:
	stop()
	error = ""
	path = _new_path()
	_file = _files.create(path)
	if _file == null:
		_report_failure()
		return
	_feed = Feed.new(get_tree())
	_recorder = Recorder.new(AXES, {"participant": _fields.participant, "stage": _fields.stage})
	Versions.listen(_recorder, "text_ready", self, "_write")
	print("Body Language is recording to ", path)
	emit_signal("started", path)


## Ends the take, if one is under way.
func stop() -> void:
	if is_recording():
		flush()
		_recorder = null
		_file = null
		emit_signal("stopped", path)


## Hands all that has been recorded to the operating system. This also happens twice a second.
func flush() -> void:
	if is_recording():
		_recorder.flush()


## Returns whether a take is under way.
func is_recording() -> bool:
	return _recorder != null


func _write(text: String) -> void:
	if error == "" and not _files.append(_file, text):
		_report_failure()


func _report_failure() -> void:
	error = UNWRITABLE % path
	push_error(error)


func _new_path() -> String:
	var now = Versions.date_and_time()
	var day = "%04d-%02d-%02d" % [now["year"], now["month"], now["day"]]
	var hour = "%02d%02d%02d" % [now["hour"], now["minute"], now["second"]]
	var folder = ProjectSettings.globalize_path(_fields.folder).trim_suffix("/")
	var stem = "%s/%s_%s_%s" % [folder, _safe_stem(_fields.participant), day, hour]
	var candidate = stem + ".csv"
	var take = 1
	while _files.exists(candidate):
		take += 1
		candidate = "%s_%d.csv" % [stem, take]
	return candidate


static func _safe_stem(text: String) -> String:
	var stem = ""
	for letter in text.strip_edges().left(LONGEST_STEM):
		stem += letter if letter.to_lower() in SAFE_LETTERS or letter >= "\u00c0" else "_"
	stem = stem.lstrip("-_")
	return "take" if stem == "" else stem
