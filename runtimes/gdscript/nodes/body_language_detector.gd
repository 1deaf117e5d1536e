@tool
class_name BodyLanguageDetector
extends "res://addons/body_language/logic/detector.gd"
## Runs an exported model on the actors, and emits a signal for each thing that it detects.
##
## With the live link on, the model on the workbench's Live page answers in its place.

const Files = preload("files.gd")

## The detector.json of an export for Godot.
@export_file("*.json") var model_file: String = "res://addons/body_language/detector.json":
	set(given):
		model_file = given
		update_configuration_warnings()
## If this is empty, all the actors in the scene are used, including those that come later.
@export var actors: Array[BodyLanguageActor] = []
## When the game starts, this prints whether the engine gives the workbench's answers.
@export var self_test_on_start: bool = false

@export_group("Live link")
## This sends the poses to the workbench's Live page. It needs no model file.
@export var live_link: bool = false:
	set(given):
		live_link = given
		update_configuration_warnings()
## The address of the machine that runs the workbench.
@export var host: String = "127.0.0.1"
## The port on which the Live page listens.
@export_range(1, 65535) var port: int = 39539
## The participant's code, for a recording that is made on the Live page.
@export var participant: String = ""
## A release build sends nothing unless this is on.
@export var link_in_release: bool = false


func _init() -> void:
	_files = Files


func _get_configuration_warnings() -> PackedStringArray:
	var text: Variant = Files.read_text(model_file)
	var file: Dictionary = checked_file(text, model_file)
	if file.has("error") and not (live_link and text == null):
		return PackedStringArray([file["error"]])
	return PackedStringArray()
