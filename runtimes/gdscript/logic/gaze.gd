extends Node
## The logic of [BodyLanguageGaze], which turns the character's body, head and eyes.

## The character looks at another person, or at nobody, who is "".
signal target_changed(actor)

const Feed = preload("feed.gd")
const Turning = preload("../core/turning.gd")

## The person whom the character looks at, or "".
var target: String = ""
## The smoothed angles, in degrees to the left and upwards from the way that the character faces.
var angles: Dictionary = {
	"eye_yaw": 0.0, "eye_pitch": 0.0, "head_yaw": 0.0, "head_pitch": 0.0, "body_yaw": 0.0
}

# The exported fields belong to the node's script, which extends this one.
var _fields = self
var _facing = 0.0
# Each node that is turned at present, and its own basis from before the turn.
var _turned = []


func _ready() -> void:
	set_process(not Engine.is_editor_hint())
	if not Engine.is_editor_hint():
		set_process_priority(Feed.PROCESS_PRIORITY + 1)
		add_to_group(Feed.GAZE_GROUP)


func _exit_tree() -> void:
	undo_turns()


func _process(delta: float) -> void:
	undo_turns()
	var has_detector = is_instance_valid(_fields.detector)
	var gaze = _fields.detector.get_gaze() if has_detector else {}
	var character = _fields.detector.get_character() if has_detector else null
	if character != null:
		_facing = character.get_facing()
	var share = 1.0 - exp(-delta / max(_fields.smoothing_seconds, 0.001))
	for angle in angles.keys():
		var remaining = Turning.wrapped(gaze.get(angle, 0.0) - angles[angle])
		angles[angle] = Turning.wrapped(angles[angle] + share * remaining)
	_turn_nodes()
	if gaze.get("target", "") != target:
		target = gaze.get("target", "")
		emit_signal("target_changed", target)


## Returns the rotation, in the world's frame, that the gaze adds to the "body", "head" or "eye".
func get_turn(part: String) -> Basis:
	var radians = _fields.weight / Turning.DEGREES
	var right = Basis(Vector3.UP, _facing) * Vector3.RIGHT
	var pitch = Basis(right.normalized(), radians * angles.get(part + "_pitch", 0.0))
	return Basis(Vector3.UP, radians * angles[part + "_yaw"]) * pitch


## Puts the nodes back as they were before this frame's turns.
func undo_turns() -> void:
	for entry in _turned:
		if is_instance_valid(entry[0]):
			entry[0].transform.basis = entry[1]
	_turned = []


func _turn_nodes() -> void:
	# The head is usually under the body, so every goal is worked out before any node is turned.
	var goals = []
	for field in ["body", "head", "left_eye", "right_eye"]:
		var node = _fields.get(field)
		if is_instance_valid(node) and node.is_inside_tree():
			var turn = get_turn("eye" if field.ends_with("_eye") else field)
			goals.append([node, turn * node.global_transform.basis])
			_turned.append([node, node.transform.basis])
	for goal in goals:
		goal[0].global_transform.basis = goal[1]
