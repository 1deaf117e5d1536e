class_name BodyLanguageRecorder
extends "res://addons/body_language/logic/recorder.gd"
## Records the actors to a file that the workbench imports as it is.
##
## Each take has a new file, whose path is printed. A crash loses at most a second.

const Files = preload("files.gd")

## If this is empty, all the actors in the scene are used, including those that come later.
@export var actors: Array[BodyLanguageActor] = []
## The participant's code, which keeps people apart when a model is scored.
@export var participant: String = ""
## The part of the study or the game that is being recorded.
@export var stage: String = ""
## If this is off, call [method start] or connect a signal to it.
@export var record_on_start: bool = true
## The folder for the files.
@export var folder: String = "user://recordings"


func _init() -> void:
	_files = Files


func _notification(what: int) -> void:
	if what in [NOTIFICATION_APPLICATION_PAUSED, NOTIFICATION_APPLICATION_FOCUS_OUT]:
		flush()
