extends "answer_source.gd"
## Runs an exported model on a game's poses, for up to 32 people.
##
## It takes poses at any frame rate, and answers at each of the model's frames, which are counted
## from the first time given. Every actor but "character" is a person.
## [codeblock]
## const Detector = preload("res://addons/body_language/core/detector.gd")
## var detector = Detector.from_json(text)
## detector.set_part("user.head", 0, 1.6, 0, 0, 0, 0, 1)
## detector.advance(seconds)
## print(detector.probability("user"))
## [/codeblock]

const Character = preload("character.gd")
const Clock = preload("clock.gd")
const ModelFile = preload("model_file.gd")
const Person = preload("person.gd")
const Program = preload("program.gd")
const Track = preload("track.gd")

const MAX_PEOPLE = 32
const NEAREST = "nearest"
const LATEST_REPORT_SECONDS = 0.999

## The attitude that the model detects.
var attitude: String = ""
## The attitude's values, such as "low" and "high".
var values: Array = []
## The names of the model's triggers.
var triggers: Array = []
## The model's frames a second.
var rate: float = 0.0
## The name of the axes in which it takes poses.
var axes: String = ""
## How the character chooses whom to look at. The keys are those of the Crowd page: "margin",
## "dwell", "share", "glance", "interest" and "plain".
var gaze_style: Dictionary = {}
## A person of whom nothing is set for this many seconds is forgotten, and so starts afresh.
var forget_after: float = 600.0

var _file: Dictionary
var _program
var _clock
var _character
var _people = {}
# Each key that has been set has its person, or null for the character, and its part or tracks.
var _parts = {}
var _channels = {}
# While advance runs, the channels that listeners set. They belong to the next moment.
var _set_by_listeners = null
var _must_restart = true
var _origin = 0.0
var _next_frame = 0


## Returns a detector for the text of detector.json. If the file is damaged, or newer than this
## runtime, the detector's [member error] says so and it gives no answers.
static func from_json(text: String):
	var own_script = preload("versions.gd").script_beside(ModelFile, "detector.gd")
	return own_script.new(ModelFile.read(text))


func _init(file: Dictionary) -> void:
	if file.has("error"):
		_refuse_file(file["error"])
		return
	_file = file
	attitude = file["attitude"]
	values = file["values"].duplicate()
	rate = file["rate"]
	axes = file["axes"]
	gaze_style = file["gaze"].duplicate()
	for trigger in file["triggers"]:
		triggers.append(trigger["name"])
	_program = Program.new(file["program"])
	_clock = Clock.new(rate)
	_character = Character.new(file)


func set_channel(key: String, number: float) -> void:
	if _set_by_listeners != null:
		_set_by_listeners.append([key, number])
		return
	var found = _channels[key] if _channels.has(key) else _find(key, false)
	if found[0] != null:
		found[0].is_mentioned = true
	if found[1] != null and abs(number) < Track.LARGEST:
		for track in found[1]:
			track.take([number])


## The actor counts as not tracked for one model frame, so the jump is not read as a movement.
func recentre(actor: String) -> void:
	var who = _character if actor == Names.CHARACTER else _people.get(actor)
	if who != null:
		who.poses.recentre(_clock.now)


## Ends the moment. If the time goes back by over a second, everyone starts afresh.
func advance(time: float) -> void:
	if error != "" or not _accepts_time(time):
		return
	if _must_restart or time < _clock.now - RESTART_SECONDS:
		_restart(time)
	if time <= _clock.now:
		_character.poses.ignore_parts()
		for person in _people.values():
			person.poses.ignore_parts()
		return
	if time - _clock.now >= forget_after:
		_next_frame = _first_frame_from(time)
	_clock.tick(time)
	_update_people(time)
	var people = _people.values()
	var waiting = []
	_set_by_listeners = waiting
	_character.observe(time, people)
	_run_frames(people)
	_character.poses.end_moment(time)
	for person in people:
		person.poses.end_moment(time)
	_set_by_listeners = null
	for channel in waiting:
		set_channel(channel[0], channel[1])


## Returns the probability of one of the [member values], at the latest model frame.
func probability_of(actor: String, one_value: String) -> float:
	return _people[actor].probabilities.get(one_value, 0.0) if _people.has(actor) else 0.0


func forget(actor: String) -> void:
	if not _people.has(actor):
		return
	# A listener may call this while advance goes through the old list.
	_people[actor].is_forgotten = true
	_people[actor].engagement = NAN
	_people.erase(actor)
	_parts.clear()
	_channels.clear()
	_drop_answers(actor)


## Forgets everyone, and counts model frames from the next time that is given.
func reset() -> void:
	_must_restart = true
	for actor in _people.keys():
		forget(actor)
	gaze = {}


func _take_part(key: String, pose: Array) -> void:
	var found = _parts[key] if _parts.has(key) else _find(key, true)
	if found[0] != null:
		found[0].is_mentioned = true
	if found[1] != null:
		found[1].take(pose)


# Returns a key's person, who is followed from now on, and its part or its channel's tracks.
func _find(key: String, is_part: bool) -> Array:
	var names = _split(key) if error == "" else []
	if not names or not _admit(names[0]):
		return [null, null]
	var person = _people.get(names[0])
	var poses = _character.poses if person == null else person.poses
	var cache = _parts if is_part else _channels
	if cache.size() >= MOST_KEYS_CACHED:
		cache.clear()
	cache[key] = [person, poses.parts.get(names[1]) if is_part else poses.find_channel(names[1])]
	return cache[key]


func _admit(actor: String) -> bool:
	if actor == Names.CHARACTER or _people.has(actor):
		return true
	if _people.size() >= MAX_PEOPLE:
		refuse("A detector follows up to %d people. Call forget when one leaves." % MAX_PEOPLE)
		return false
	_people[actor] = Person.new(actor, _file["inputs"], _program.fresh_state())
	return true


func _restart(time: float) -> void:
	_must_restart = false
	_origin = time
	_clock.restart()
	_character.restart()
	for person in _people.values():
		person.last_mentioned = -INF


# Starts those who are new or have been absent too long, and forgets those who are still absent.
func _update_people(time: float) -> void:
	for person in _people.values():
		var is_stale = time - person.last_mentioned >= forget_after
		if not person.is_mentioned:
			if is_stale:
				forget(person.name)
			continue
		if is_stale:
			person.state = _program.fresh_state()
			person.engagement = NAN
			person.poses.restart()
			_drop_answers(person.name)
		if is_stale or person.first_frame < 0:
			person.first_frame = _first_frame_from(time)
		person.is_mentioned = false
		person.last_mentioned = time
		person.poses.hold(true)


# Returns the number of the first model frame at or after a time.
func _first_frame_from(time: float) -> int:
	return int(floor((time - _origin - Clock.TOLERANCE) * rate)) + 1


# Runs every model frame that the latest moment completes, and then the character's gaze.
func _run_frames(people: Array) -> void:
	var end = int(floor((_clock.now - _origin + Clock.TOLERANCE) * rate)) + 1
	var has_frames = _next_frame < end
	var are_signals_held = false
	while _next_frame < end:
		var frame = _next_frame
		_next_frame += 1
		_clock.start_frame(_origin + frame / rate)
		are_signals_held = _clock.is_on_moment
		if are_signals_held:
			_hold_signals(people)
		for person in people:
			if person.first_frame >= 0 and frame >= person.first_frame and not person.is_forgotten:
				_run_frame(person, frame)
	if not are_signals_held:
		_hold_signals(people)
	var looking = _character.look(_clock.frame_time, people, gaze_style) if has_frames else {}
	if looking:
		_report_gaze(looking)


func _hold_signals(people: Array) -> void:
	for person in people:
		person.poses.hold(false)


func _run_frame(person, frame: int) -> void:
	var registers = _program.registers
	_program.clear_inputs()
	person.poses.write("user", _clock, registers)
	_character.poses.write("character", _clock, registers)
	var partner = _partner_of(person) if _file["partner"] != "" else null
	if partner != null:
		partner.poses.write("partner", _clock, registers)
	_program.run(person.state)
	_report(person, frame)
	_report_rules(person)


# Returns the named partner, or else the nearest other person, or null.
func _partner_of(person):
	var named = _file["partner"]
	if named != person.name and (_people.has(named) or named != NEAREST):
		return _people.get(named)
	var others = _people.values()
	others.erase(person)
	if others.size() == 1:
		return others[0]
	var head = person.poses.sample_position(person.poses.head, _clock)
	var nearest = null
	var shortest = INF
	for other in others:
		var other_head = other.poses.sample_position(other.poses.head, _clock)
		var distance = Character.floor_distance(head, other_head) if head and other_head else INF
		if distance < shortest:
			nearest = other
			shortest = distance
	return nearest


# Reports what the program has left in the registers.
func _report(person, frame: int) -> void:
	var outputs = _file["outputs"]
	var names = _file["values"]
	for n in names.size():
		person.probabilities[names[n]] = _read(outputs["probabilities"][n])
	var index = _read(outputs["value"])
	var answer = names[int(index)] if index >= 0.0 else ""
	person.engagement = NAN if answer == "" else _read(outputs["engagement"])
	var reading = {
		"actor": person.name,
		"time": _clock.frame_time,
		"probability": person.probabilities[names.back()],
		"value": answer,
		"average": _read(outputs["average"]),
	}
	_report_reading(reading)
	if _read(outputs["event"]) > 0.0 and not person.is_forgotten:
		var peak = _origin + Versions.limited(frame - _file["event_delay"], 0.0, INF) / rate
		var happened = Versions.limited(peak, _clock.now - LATEST_REPORT_SECONDS, INF)
		emit_signal("gesture_detected", person.name, answer, _read(outputs["event"]), happened)
	if _file["kind"] == "scale" and not person.is_forgotten:
		_report_level(person.name, _read(outputs["level"]), _clock.frame_time)


func _report_rules(person) -> void:
	var time = _clock.frame_time
	for rule in _file["scores"]:
		if not person.is_forgotten:
			_report_score(person.name, rule["name"], _read(rule["points"]), time)
	for rule in _file["triggers"]:
		if _read(rule["released"]) != 0.0:
			_report_release(person.name, rule["name"], time)
	for rule in _file["triggers"]:
		if _read(rule["fired"]) != 0.0 and not person.is_forgotten:
			_report_trigger(person.name, rule["name"], time)


func _read(register: float) -> float:
	return _program.registers[int(register)]
