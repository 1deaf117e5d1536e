extends "refusing.gd"
## Plays a character that was taught on the Teach page: a situation goes in, and behaviours come
## out. It picks one of the best actions for the situation every few seconds, as Perform does.

## In one class of behaviour, such as "head", the character now makes this choice.
signal behaviour_changed(behaviour_class, choice, clip)

const ModelFile = preload("model_file.gd")
const Names = preload("names.gd")
const Versions = preload("versions.gd")

const VERSION = 1
const DAMAGED = "This is not a taught character's file, or it is damaged. Export it again."

## The choices of each class of situation. Each class starts at its first.
var situations: Dictionary = {}
## Its randf method gives the number from 0 to 1 with which an action is picked.
var random = RandomNumberGenerator.new()

var _step_seconds = 0.0
var _clips = {}
# The best actions, by the number of each situation.
var _actions = {}
var _situation = {}
var _behaviours = {}
var _chosen_at = INF


## Returns a policy for the text of a file in characters/. If the file is damaged, or newer than
## this runtime, the policy's [member error] says so and it does nothing.
static func from_json(text: String):
	return Versions.script_beside(ModelFile, "policy.gd").new(ModelFile.parsed(text))


func _init(file) -> void:
	random.randomize()
	if file is Dictionary and file.get("format") is float and file["format"] > VERSION:
		_refuse_file(ModelFile.NEWER % ["character", file["format"], VERSION])
	elif not (file is Dictionary and _take_situations(file) and _take_actions(file)):
		situations = {}
		_refuse_file(DAMAGED)


## Sets a class of situation, such as "distance", to one of its choices.
func set_situation(name: String, choice: String) -> void:
	if error != "":
		return
	if not situations.has(name):
		var known = Names.joined(situations.keys(), ", ")
		refuse("There is no class of situation called %s. There are %s." % [name, known])
	elif not choice in situations[name]:
		var choices = Names.joined(situations[name], ", ")
		refuse("%s has no choice %s. It has %s." % [name, choice, choices])
	else:
		_situation[name] = choice


## Returns what the character does in a class of behaviour, or "" before the first choice.
func behaviour(name: String) -> String:
	return _behaviours.get(name, "")


## Takes the game's time in seconds, and chooses again if the last action has had its time.
func advance(time: float) -> void:
	if _accepts_time(time) and (time < _chosen_at or time - _chosen_at >= _step_seconds):
		_chosen_at = time
		choose()


## Picks an action for the situation now.
func choose() -> void:
	if error != "":
		return
	var best = _actions[_number_of(_situation)]
	var action = best[int(min(random.randf() * best.size(), best.size() - 1.0))]
	var before = _behaviours
	_behaviours = action
	for name in action:
		if before.get(name) != action[name]:
			var clip = _clips.get(name, {}).get(action[name], "")
			emit_signal("behaviour_changed", name, action[name], clip)


# Each of these returns whether its part of the file is whole.
func _take_situations(file: Dictionary) -> bool:
	if not file.get("states") is Dictionary:
		return false
	situations = file["states"]
	for name in situations:
		if not (situations[name] is Array and situations[name] and _are_texts(situations[name])):
			return false
		_situation[name] = situations[name][0]
	return true


func _take_actions(file: Dictionary) -> bool:
	_step_seconds = file["step_seconds"] if file.get("step_seconds") is float else 0.0
	_clips = file.get("clips", {})
	var has_clips = _clips is Dictionary and _hold_texts(_clips.values())
	if not (has_clips and _step_seconds > 0.0 and file.get("policy") is Array):
		return false
	for row in file["policy"]:
		if not (row is Dictionary and _hold_texts([row.get("state")])):
			return false
		if not _are_actions(row.get("actions"), file.get("actions")):
			return false
		_actions[_number_of(row["state"])] = row["actions"]
	var count = 1.0
	for choices in situations.values():
		count *= choices.size()
	return _actions.size() == count and not _actions.has(-1)


# Returns a number that only this situation has, or -1 if it is not one of the file's.
func _number_of(situation: Dictionary) -> int:
	var number = 0
	for name in situations:
		var index = situations[name].find(situation.get(name))
		if index < 0:
			return -1
		number = number * situations[name].size() + index
	return number


# Returns whether there are actions, each with one of the choices of every class of behaviour.
static func _are_actions(actions, classes) -> bool:
	if not (actions is Array and actions and _hold_texts(actions) and classes is Dictionary):
		return false
	for action in actions:
		if action.size() != classes.size():
			return false
		for name in action:
			if not (classes.get(name) is Array and action[name] in classes[name]):
				return false
	return true


static func _hold_texts(dictionaries: Array) -> bool:
	for item in dictionaries:
		if not (item is Dictionary and _are_texts(item.values())):
			return false
	return true


static func _are_texts(items: Array) -> bool:
	for item in items:
		if not item is String:
			return false
	return true
