@tool
class_name BodyLanguageTaughtCharacter
extends "res://addons/body_language/logic/taught_character.gd"
## Behaves as a character was taught to on the Teach page: a situation goes in, and behaviours
## come out.

const Files = preload("files.gd")

## A .json file from the add-on's characters folder.
@export_file("*.json") var policy_file: String = "":
	set(given):
		policy_file = given
		update_configuration_warnings()
## The choices with which classes of situation start. Any other class starts at its first choice.
@export var first_situation: Dictionary = {}

@export_group("Clips")
## This plays the clips of one class. Use the one in the character's .glb file.
@export var animation_player: AnimationPlayer
## The class of behaviour whose clips the player plays.
@export var played_class: String = "arms"
## This plays all classes at once. Its blend tree needs a Transition node that is named after each
## class, with an input that is named after each clip.
@export var animation_tree: AnimationTree


func _init() -> void:
	_files = Files


func _get_configuration_warnings() -> PackedStringArray:
	if not Files.exists(policy_file):
		return PackedStringArray(["Choose a .json file from the add-on's characters folder."])
	return PackedStringArray()
