extends "answer_source.gd"
## Sends a game's poses to the workbench's Live page, and emits signals for its answers.
##
## It stands in for a detector. While the Live page answers, the signals are those of the model
## there, however often it is trained again. At other times they are those of the game's own.

## Gives the bytes of a packet to send to the workbench.
signal packet_ready(packet)

const Moment = preload("moment.gd")
const Osc = preload("osc.gd")

const ABOUT_SECONDS = 1.0
## After this long without an answer, the game's own detector answers again.
const SILENCE_SECONDS = 2.0
## The kinds of the values that each answer has, by its address: s for text, and n for a number.
const ANSWER_KINDS = {
	"/workbench/value": "snnsn",
	"/workbench/event": "snsn",
	"/workbench/level": "snn",
	"/workbench/score": "snsn",
	"/workbench/trigger": "sns",
	"/workbench/release": "sns",
	"/workbench/gaze": "snsnnnnn",
}
const GAZE_ANGLES = ["eye_yaw", "eye_pitch", "head_yaw", "head_pitch", "body_yaw"]

## Whether the answers come from the workbench at present.
var is_answering: bool = false
## The participant's code, for a recording that is made on the Live page.
var participant: String = ""

var _moment = Moment.new()
var _address: String
var _detector
var _heard = -INF
var _described = -INF
var _recentred = {}


## Takes the name of the game's axes, and perhaps the game's own detector, which gets the poses too.
func _init(axes: String, detector = null) -> void:
	_address = "/workbench/pose/" + axes
	_detector = detector
	if detector != null:
		detector.send_answers_to(self)


func set_channel(key: String, number: float) -> void:
	var names = _split(key)
	if names:
		_moment.set_channel(names[0], names[1], number)
		if _detector != null:
			_detector.set_channel(key, number)


func recentre(actor: String) -> void:
	_recentred[actor] = true
	if _detector != null:
		_detector.recentre(actor)


func forget(actor: String) -> void:
	if _detector != null:
		_detector.forget(actor)
	_drop_answers(actor)


func advance(time: float) -> void:
	if not _accepts_time(time):
		return
	var actors = _moment.end(time)
	if is_answering and _moment.time - _heard > SILENCE_SECONDS:
		_switch_source(false)
	if _detector != null:
		_detector.advance(time)
	if actors != null:
		_send(actors)


## Takes the bytes of a packet from the workbench. Whatever is not one of its answers is ignored.
func receive(packet) -> void:
	for message in Osc.decode_packet(packet):
		var address = message.pop_front()
		var kinds = ""
		for item in message:
			kinds += "s" if item is String else "n"
		if ANSWER_KINDS.has(address) and kinds == ANSWER_KINDS[address]:
			_take_answer(address, message)


func _take_part(key: String, pose: Array) -> void:
	var names = _split(key)
	if names:
		_moment.set_part(names[0], names[1], pose)
		if _detector != null:
			_detector.set_part(key, pose[0], pose[1], pose[2], pose[3], pose[4], pose[5], pose[6])


func _send(actors: Dictionary) -> void:
	var messages = []
	for actor in _recentred:
		messages.append(["/workbench/recentre", actor])
	_recentred.clear()
	if participant != "" and _moment.time - _described >= ABOUT_SECONDS:
		messages.append(["/workbench/about", "participant", participant])
		_described = _moment.time
	for actor in actors:
		var message = [_address, actor, _moment.time]
		for name in actors[actor]:
			message += [name] + actors[actor][name]
		messages.append(message)
	if messages:
		emit_signal("packet_ready", Osc.encode_bundle(messages))


func _take_answer(address: String, items: Array) -> void:
	var actor = items[0]
	var time = items[1] + _moment.offset
	if address == "/workbench/value":
		if not is_answering:
			_switch_source(true)
		_heard = _moment.time
		var reading = {
			"actor": actor,
			"time": time,
			"probability": items[2],
			"value": items[3],
			"average": items[4],
		}
		_report_reading(reading)
	elif not is_answering:
		return
	elif address == "/workbench/event":
		emit_signal("gesture_detected", actor, items[2], items[3], time)
	elif address == "/workbench/level":
		_report_level(actor, items[2], time)
	elif address == "/workbench/score":
		_report_score(actor, items[2], items[3], time)
	elif address == "/workbench/trigger":
		_report_trigger(actor, items[2], time)
	elif address == "/workbench/release":
		_report_release(actor, items[2], time)
	else:
		var looking = {"target": actor, "time": time, "reason": items[2]}
		for n in GAZE_ANGLES.size():
			looking[GAZE_ANGLES[n]] = items[3 + n]
		_report_gaze(looking)


func _switch_source(is_workbench: bool) -> void:
	is_answering = is_workbench
	drop_all_answers()


func _on_reading(reading: Dictionary) -> void:
	if not is_answering:
		_report_reading(reading)


func _on_gesture(actor: String, name: String, gesture_probability: float, time: float) -> void:
	if not is_answering:
		emit_signal("gesture_detected", actor, name, gesture_probability, time)


func _on_level(actor: String, new_level: float, time: float) -> void:
	if not is_answering:
		_report_level(actor, new_level, time)


func _on_score(actor: String, name: String, points: float, time: float) -> void:
	if not is_answering:
		_report_score(actor, name, points, time)


func _on_trigger(actor: String, name: String, time: float) -> void:
	if not is_answering:
		_report_trigger(actor, name, time)


func _on_release(actor: String, name: String, time: float) -> void:
	if not is_answering:
		_report_release(actor, name, time)


func _on_gaze(new_gaze: Dictionary) -> void:
	if not is_answering:
		_report_gaze(new_gaze)


func _on_refusal(message: String) -> void:
	emit_signal("refused", message)
