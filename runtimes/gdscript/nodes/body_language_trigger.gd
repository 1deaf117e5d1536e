@tool
class_name BodyLanguageTrigger
extends "res://addons/body_language/logic/trigger.gd"
## Passes on one trigger or gesture, in signals that can be connected with no code.

## The detector that it listens to.
@export var detector: BodyLanguageDetector:
	set(given):
		detector = given
		update_configuration_warnings()
## The name that a trigger has on the Live page, or a gesture such as "nod".
@export var trigger_or_gesture: String = "":
	set(given):
		trigger_or_gesture = given
		update_configuration_warnings()
## If this is a person's name, other people are ignored.
@export var only_person: String = ""


func _get_configuration_warnings() -> PackedStringArray:
	if detector == null or trigger_or_gesture == "":
		return PackedStringArray(["Choose a detector, and name one of its triggers or gestures."])
	return PackedStringArray()
