@tool
class_name BodyLanguageGaze
extends "res://addons/body_language/logic/gaze.gd"
## Turns the character towards the person whom it chooses to look at.
##
## It sets the rotation of the nodes below, so give it nodes that nothing else turns. The character
## is reported without these turns. For a skeleton, add a [BodyLanguageGazeModifier] too.

## The detector whose model says who is engaged. Its actors must include the character.
@export var detector: BodyLanguageDetector:
	set(given):
		detector = given
		update_configuration_warnings()
## This turns last. Put it under the node that your game moves.
@export var body: Node3D
## This turns soon after the eyes.
@export var head: Node3D
## This turns first.
@export var left_eye: Node3D
## This turns first.
@export var right_eye: Node3D
## The share of each angle that is applied.
@export_range(0.0, 1.0, 0.01) var weight: float = 1.0
## The angles come ten times a second, and are smoothed over about this long.
@export_range(0.0, 1.0, 0.01, "suffix:s") var smoothing_seconds: float = 0.08


func _get_configuration_warnings() -> PackedStringArray:
	if detector == null:
		return PackedStringArray(["Choose a detector."])
	return PackedStringArray()
