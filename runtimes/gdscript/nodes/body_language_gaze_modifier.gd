@tool
class_name BodyLanguageGazeModifier
extends SkeletonModifier3D
## Adds a [BodyLanguageGaze]'s turns to the bones of the [Skeleton3D] that is its parent.
##
## They come on top of any animation. A bone whose name is empty or unknown is left alone.

## The gaze whose turns are added.
@export var gaze: BodyLanguageGaze:
	set(given):
		gaze = given
		update_configuration_warnings()
## The bone that takes the body's turn.
@export var body_bone: String = "Spine"
## The bone that takes the head's turn.
@export var head_bone: String = "Head"
## The bones that take the eyes' turn.
@export var eye_bones: PackedStringArray = PackedStringArray(["LeftEye", "RightEye"])


func _process_modification() -> void:
	var skeleton: Skeleton3D = get_skeleton()
	if Engine.is_editor_hint() or skeleton == null or not is_instance_valid(gaze):
		return
	var parts: Dictionary = {body_bone: "body", head_bone: "head"}
	for bone_name in eye_bones:
		parts[bone_name] = "eye"
	var to_world: Basis = skeleton.global_transform.basis.orthonormalized()
	# The head is under the body, so every goal is worked out before any bone is turned.
	var goals: Dictionary = {}
	for bone_name in parts:
		var bone: int = skeleton.find_bone(bone_name)
		if bone >= 0:
			var turn: Basis = to_world.inverse() * gaze.get_turn(parts[bone_name]) * to_world
			goals[bone] = turn * skeleton.get_bone_global_pose(bone).basis
	for bone in goals:
		var place: Vector3 = skeleton.get_bone_global_pose(bone).origin
		skeleton.set_bone_global_pose(bone, Transform3D(goals[bone], place))


func _get_configuration_warnings() -> PackedStringArray:
	if gaze == null:
		return PackedStringArray(["Choose a gaze."])
	return PackedStringArray()
