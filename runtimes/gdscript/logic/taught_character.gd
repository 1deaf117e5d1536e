extends Node
## The logic of [BodyLanguageTaughtCharacter], which plays a taught character's policy.

## In one class of behaviour, such as "head", the character now makes this choice.
signal behaviour_changed(behaviour_class, choice, clip)

const Policy = preload("../core/policy.gd")
const Versions = preload("../core/versions.gd")

const BLEND_SECONDS = 0.7
# A character that was taught with its avatar's own clips has this one class, and shorter fades.
const CLIP_CLASS = "animation"
const CLIP_BLEND_SECONDS = 0.25
# Godot's importer removes or replaces these in a clip's name, and removes a hint to loop.
const CHANGED_MARKS = '.:@/"%,[_-'
const LOOP_HINTS = ["loopmode", "loop", "cycle"]
const MISSING = (
	'There is no character file at "%s". Choose one from the characters folder. '
	+ "In an exported game, add *.json to the export's filter for non-resource files."
)

## Why the policy's file was refused, or "".
var error: String = ""

# The exported fields belong to the node's script, which extends this one and sets the files.
var _fields = self
var _files
var _policy = null
var _time = 0.0
# It holds what scripts have set before the node was ready.
var _early_situation = {}


func _ready() -> void:
	if Engine.is_editor_hint():
		return
	var text = _files.read_text(_fields.policy_file)
	if text == null:
		error = MISSING % _fields.policy_file
		push_error("%s: %s" % [name, error])
		return
	_policy = Policy.from_json(text)
	error = _policy.error
	Versions.listen(_policy, "behaviour_changed", self, "_on_behaviour")
	for situation in [_fields.first_situation, _early_situation]:
		for situation_class in situation:
			set_situation(str(situation_class), str(situation[situation_class]))


func _process(delta: float) -> void:
	if _policy != null:
		_time += delta
		_policy.advance(_time)


## Sets a class of situation, such as "distance", to one of its choices.
func set_situation(situation_class: String, choice: String) -> void:
	if _policy == null:
		_early_situation[situation_class] = choice
	else:
		_policy.set_situation(situation_class, choice)


## Returns what the character does in a class of behaviour, or "" before the first choice.
func get_behaviour(behaviour_class: String) -> String:
	return "" if _policy == null else _policy.behaviour(behaviour_class)


## Picks an action for the situation now, without waiting for the last one to end.
func choose() -> void:
	if _policy != null:
		_policy.choose()


func _on_behaviour(behaviour_class: String, choice: String, clip: String) -> void:
	var player = _fields.animation_player
	if is_instance_valid(player) and clip != "":
		if behaviour_class == CLIP_CLASS:
			player.play(_imported_name(player, clip), CLIP_BLEND_SECONDS)
		elif behaviour_class == _fields.played_class:
			player.play(clip, BLEND_SECONDS)
	if is_instance_valid(_fields.animation_tree):
		_fields.animation_tree.set("parameters/%s/transition_request" % behaviour_class, clip)
	emit_signal("behaviour_changed", behaviour_class, choice, clip)


# Returns the name that a clip has in the player, which differs if the importer changed it.
func _imported_name(player, clip: String) -> String:
	if player.has_animation(clip):
		return clip
	for hint in [""] + LOOP_HINTS:
		for own in player.get_animation_list():
			if _without_marks(own) + hint == _without_marks(clip):
				return own
	return clip


func _without_marks(text: String) -> String:
	for mark in CHANGED_MARKS:
		text = text.replace(mark, "")
	return text.to_lower()
