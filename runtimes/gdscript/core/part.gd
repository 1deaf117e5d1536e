## A body part, which has a position and perhaps a rotation.

const Track = preload("track.gd")

var position = Track.new()
var rotation = Track.new()


## Takes this moment's position and quaternion, as seven numbers.
func take(pose: Array) -> void:
	var length = _rotation_length(pose)
	var count = known_count(pose)
	position.is_set = count >= 3
	rotation.is_set = count == 7
	position.now = [pose[0], pose[1], pose[2]]
	if count == 7:
		rotation.now = [pose[3] / length, pose[4] / length, pose[5] / length, pose[6] / length]


## Returns how many of a pose's numbers are known: 7, or 3 for a position alone, or 0 if the part
## is not tracked. A pose of all zeros is not.
static func known_count(pose: Array) -> int:
	var length = _rotation_length(pose)
	var distance = sqrt(pose[0] * pose[0] + pose[1] * pose[1] + pose[2] * pose[2])
	if not distance < Track.LARGEST or (distance == 0.0 and length == 0.0):
		return 0
	return 7 if length >= 1e-6 and length < Track.LARGEST else 3


static func _rotation_length(pose: Array) -> float:
	return sqrt(pose[3] * pose[3] + pose[4] * pose[4] + pose[5] * pose[5] + pose[6] * pose[6])
