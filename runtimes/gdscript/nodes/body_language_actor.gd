@tool
class_name BodyLanguageActor
extends "res://addons/body_language/logic/actor.gd"
## A person or the character, whose poses go to detectors and recorders.
##
## A part is not tracked while its node is missing or hidden, or while XR has no pose for it.
## A hand that is an [XRController3D], or is under one, also gives its trigger and its grip.

## The character is the one whom people's attitudes are towards. A scene has one.
@export_enum("Person", "Character") var role: int = 0:
	set(given):
		role = given
		update_configuration_warnings()
## A person's name in signals and recordings. Each person needs a different one.
@export var person_name: String = "user"
## For a player, this is the [XRCamera3D] or the [Camera3D].
@export var head: Node3D:
	set(given):
		head = given
		update_configuration_warnings()
## For a player, this is the left [XRController3D].
@export var left_hand: Node3D
## For a player, this is the right [XRController3D].
@export var right_hand: Node3D
## Turn this on for a model that faces +Z, as imported models do. Cameras face -Z.
@export var faces_positive_z: bool = false
## The height of the standing person's eyes, or 0 if it is not known.
@export_range(0.0, 3.0, 0.01, "suffix:m") var height: float = 0.0

@export_group("Further parts")
## The character faces the way that its torso does, if it has one.
@export var torso: Node3D:
	set(given):
		torso = given
		update_configuration_warnings()
## This node points where the eyes look.
@export var gaze: Node3D


func _init() -> void:
	if Engine.is_editor_hint():
		return
	var openxr: Object = XRServer.find_interface("OpenXR")
	if openxr != null:
		openxr.connect("pose_recentered", _on_headset_recentred)
	XRServer.connect("reference_frame_changed", _on_headset_recentred)


func _get_configuration_warnings() -> PackedStringArray:
	if head == null:
		return PackedStringArray(["Give this actor its head."])
	if role == CHARACTER_ROLE and (_follows_bone(head) or _follows_bone(torso)):
		return PackedStringArray(
			["If gaze turns these bones, give the head and torso nodes that do not follow them."]
		)
	return PackedStringArray()


func _follows_bone(node: Node) -> bool:
	return node != null and (node is BoneAttachment3D or _follows_bone(node.get_parent()))


func _on_headset_recentred() -> void:
	if is_instance_valid(head) and head is XRCamera3D:
		recentre()
