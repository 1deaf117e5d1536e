extends "pose_receiver.gd"
## Keeps the latest answers about each person, and emits signals. A detector and a link both do.
##
## Its numbers are 0 for someone whom it does not know. Times are on the game's clock.

## Comes for each person at each model frame. The keys are "actor", "time", "probability", "value"
## and "average", of which the last three are as the methods of those names give them.
signal reading_taken(reading)
## A person's value has changed. It is "" while their head is not tracked.
signal value_changed(actor, new_value, time)
## A person has made a gesture. The time is when it happened.
signal gesture_detected(actor, gesture, gesture_probability, time)
## A scale's level has changed.
signal level_changed(actor, new_level, time)
## A score's points have changed.
signal score_changed(actor, score_name, points, time)
## A trigger has fired.
signal trigger_fired(actor, trigger, time)
## A trigger has been released.
signal trigger_released(actor, trigger, time)
## Comes at each model frame, with the new [member gaze].
signal gaze_updated(new_gaze)

const Versions = preload("versions.gd")

## The method that receives each signal in [method send_answers_to].
const LISTENERS = {
	"reading_taken": "_on_reading",
	"value_changed": "_on_value",
	"gesture_detected": "_on_gesture",
	"level_changed": "_on_level",
	"score_changed": "_on_score",
	"trigger_fired": "_on_trigger",
	"trigger_released": "_on_release",
	"gaze_updated": "_on_gaze",
	"refused": "_on_refusal",
}
const NO_READING = {"time": 0.0, "probability": 0.0, "value": "", "average": 0.0}

## Where the character looks. It is empty until that is known. "target" is a person, or "" while
## the character idles, and "reason" is "idle", "attending", "sharing" or "glancing". "eye_yaw",
## "eye_pitch", "head_yaw", "head_pitch" and "body_yaw" are degrees from the way that the character
## faces, to its left and upwards. It has a "time" too.
var gaze: Dictionary = {}

var _readings = {}
var _levels = {}
var _scores = {}
var _triggers_on = {}


## Returns the probability of the attitude's last value, such as "high", at the latest model frame.
func probability(actor: String = "user") -> float:
	return _readings.get(actor, NO_READING)["probability"]


## Returns the commonest answer of the last half second, or "" if the head is not tracked.
func value(actor: String = "user") -> String:
	return _readings.get(actor, NO_READING)["value"]


## Returns the mean of the probability over the last five seconds.
func average(actor: String = "user") -> float:
	return _readings.get(actor, NO_READING)["average"]


## Returns the graded level, for a model of a scale.
func level(actor: String = "user") -> float:
	return _levels.get(actor, 0.0)


## Returns the points of the score with this name.
func score(actor: String, name: String) -> float:
	return _scores.get(actor, {}).get(name, 0.0)


## Returns whether the trigger with this name has fired, and is not yet released.
func is_on(actor: String, name: String) -> bool:
	return _triggers_on.get(actor, {}).has(name)


## Connects each signal to the method that [constant LISTENERS] names, if [param target] has it.
func send_answers_to(target: Object) -> void:
	for signal_name in LISTENERS:
		if target.has_method(LISTENERS[signal_name]):
			Versions.listen(self, signal_name, target, LISTENERS[signal_name])


## Drops everyone's answers, and releases their triggers.
func drop_all_answers() -> void:
	for actor in _readings.keys() + _levels.keys() + _scores.keys() + _triggers_on.keys():
		_drop_answers(actor)
	gaze = {}


func _report_reading(reading: Dictionary) -> void:
	var actor = reading["actor"]
	var has_changed = reading["value"] != value(actor)
	_readings[actor] = reading
	emit_signal("reading_taken", reading)
	if has_changed:
		emit_signal("value_changed", actor, reading["value"], reading["time"])


func _report_level(actor: String, new_level: float, time: float) -> void:
	if new_level != level(actor):
		_levels[actor] = new_level
		emit_signal("level_changed", actor, new_level, time)


func _report_score(actor: String, name: String, points: float, time: float) -> void:
	if not _scores.has(actor):
		_scores[actor] = {}
	if not _scores[actor].has(name) or _scores[actor][name] != points:
		_scores[actor][name] = points
		emit_signal("score_changed", actor, name, points, time)


func _report_trigger(actor: String, name: String, time: float) -> void:
	if not _triggers_on.has(actor):
		_triggers_on[actor] = {}
	_triggers_on[actor][name] = true
	emit_signal("trigger_fired", actor, name, time)


func _report_release(actor: String, name: String, time: float) -> void:
	if is_on(actor, name):
		_triggers_on[actor].erase(name)
		emit_signal("trigger_released", actor, name, time)


func _report_gaze(new_gaze: Dictionary) -> void:
	gaze = new_gaze
	emit_signal("gaze_updated", new_gaze)


func _drop_answers(actor: String) -> void:
	var time = _readings.get(actor, NO_READING)["time"]
	var triggers = _triggers_on.get(actor, {})
	for answers in [_readings, _levels, _scores, _triggers_on]:
		answers.erase(actor)
	for name in triggers:
		emit_signal("trigger_released", actor, name, time)
