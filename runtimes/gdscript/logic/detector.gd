extends Node
## The logic of [BodyLanguageDetector], which runs a model or the live link on a scene's actors.

## Comes for each person at each model frame. The keys are "actor", "time", "probability", "value"
## and "average".
signal reading_taken(reading)
## A person's value, such as "high", has changed. It is "" while their head is not tracked.
signal value_changed(actor, value)
## A person has made a gesture, such as "nod".
signal gesture_detected(actor, gesture)
## A scale's level has changed.
signal level_changed(actor, level)
## A score's points have changed.
signal score_changed(actor, score, points)
## A trigger has fired.
signal trigger_fired(actor, trigger)
## A trigger has been released.
signal trigger_released(actor, trigger)

const Detector = preload("../core/detector.gd")
const Feed = preload("feed.gd")
const LiveLink = preload("../core/live_link.gd")
const ModelFile = preload("../core/model_file.gd")
const Names = preload("../core/names.gd")
const SelfTest = preload("../core/self_test.gd")
const UdpLink = preload("udp_link.gd")

const AXES = "godot"
const MISSING = (
	'There is no model file at "%s". Export one for Godot, or turn on the live link. '
	+ "In an exported game, add *.json to the export's filter for non-resource files."
)
const OTHER_AXES = "The model was exported in the axes of %s. Export it again for Godot."

## Why there is no model or no live link, or "".
var error: String = ""

# The exported fields belong to the node's script, which extends this one and sets the files.
var _fields = self
var _files
var _feed = null
var _own_detector = null
var _udp_link = null
# It is the live link, or else the game's own detector, or else null.
var _source = null


func _ready() -> void:
	set_process(not Engine.is_editor_hint())
	if Engine.is_editor_hint():
		return
	set_process_priority(Feed.PROCESS_PRIORITY)
	reload()
	if _fields.self_test_on_start:
		print(run_self_test()["message"])


func _process(delta: float) -> void:
	if _source == null:
		return
	# A listener may call reload, so these must outlive the members.
	var udp_link = _udp_link
	var feed = _feed
	if udp_link != null:
		_source.participant = _fields.participant
	feed.send(_source, get_tree(), _fields.actors, delta)
	if udp_link != null:
		udp_link.receive()


func _notification(what: int) -> void:
	if what == NOTIFICATION_PAUSED and _feed != null:
		_feed.was_paused = true


## Reads the model file and the live link's fields again. Everyone starts afresh.
func reload() -> void:
	if not is_inside_tree():
		return
	var old_source = _source
	var is_linked = _fields.live_link and (OS.is_debug_build() or _fields.link_in_release)
	var text = _files.read_text(_fields.model_file)
	var file = checked_file(text, _fields.model_file)
	error = "" if is_linked and text == null else file.get("error", "")
	_own_detector = null if file.has("error") else Detector.new(file)
	_source = LiveLink.new(AXES, _own_detector) if is_linked else _own_detector
	_udp_link = UdpLink.new(_source, _fields.host, _fields.port) if is_linked else null
	_feed = Feed.new(get_tree())
	if is_linked and error == "":
		error = _udp_link.error
	if error != "":
		push_error("%s: %s" % [name, error])
	if _source != null:
		_source.send_answers_to(self)
	if old_source != null:
		old_source.drop_all_answers()
		old_source.set_block_signals(true)


## Plays the model file's trace. Returns "passed", and a "message" that gives the result.
func run_self_test() -> Dictionary:
	var text = _files.read_text(_fields.model_file)
	var file = checked_file(text, _fields.model_file)
	if file.has("error"):
		return {"passed": false, "message": file["error"]}
	return SelfTest.run(text)


## Returns the probability of the attitude's last value, such as "high", at the latest model frame.
func get_probability(actor: String = "user") -> float:
	return 0.0 if _source == null else _source.probability(actor)


## Returns the commonest answer of the last half second, or "" if the head is not tracked.
func get_value(actor: String = "user") -> String:
	return "" if _source == null else _source.value(actor)


## Returns the mean of the probability over the last five seconds.
func get_average(actor: String = "user") -> float:
	return 0.0 if _source == null else _source.average(actor)


## Returns the graded level, for a model of a scale.
func get_level(actor: String = "user") -> float:
	return 0.0 if _source == null else _source.level(actor)


## Returns the points of the score with this name.
func get_score(actor: String, score: String) -> float:
	return 0.0 if _source == null else _source.score(actor, score)


## Returns whether the trigger with this name has fired, and is not yet released.
func is_on(actor: String, trigger: String) -> bool:
	return _source != null and _source.is_on(actor, trigger)


## Returns whether the answers come from the workbench at present.
func is_live() -> bool:
	return _udp_link != null and _source.is_answering


## Returns where the character looks, as core/answer_source.gd describes. It may be empty.
func get_gaze() -> Dictionary:
	return {} if _source == null else _source.gaze


## Returns the actor that is the character, or null.
func get_character():
	var character = null if _feed == null else _feed.actors.get(Names.CHARACTER)
	return character if is_instance_valid(character) else null


## Returns the names of the model's triggers and values, or null if any name may come.
func get_known_names():
	if _own_detector == null or _udp_link != null:
		return null
	return _own_detector.triggers + _own_detector.values


## Returns what a model file holds, or an "error" alone. Its text is null if it could not be read.
static func checked_file(text, path: String) -> Dictionary:
	var file = {"error": MISSING % path} if text == null else ModelFile.read(text)
	if file.get("axes", AXES) != AXES:
		return {"error": OTHER_AXES % file["axes"]}
	return file


func _on_reading(reading: Dictionary) -> void:
	emit_signal("reading_taken", reading)


func _on_value(actor: String, value: String, _time: float) -> void:
	emit_signal("value_changed", actor, value)


func _on_gesture(actor: String, gesture: String, _probability: float, _time: float) -> void:
	emit_signal("gesture_detected", actor, gesture)


func _on_level(actor: String, level: float, _time: float) -> void:
	emit_signal("level_changed", actor, level)


func _on_score(actor: String, score: String, points: float, _time: float) -> void:
	emit_signal("score_changed", actor, score, points)


func _on_trigger(actor: String, trigger: String, _time: float) -> void:
	emit_signal("trigger_fired", actor, trigger)


func _on_release(actor: String, trigger: String, _time: float) -> void:
	emit_signal("trigger_released", actor, trigger)
