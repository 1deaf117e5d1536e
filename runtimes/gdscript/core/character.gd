## The character's side of a detector: its pose, whom it hears speaking, and where it looks.
##
## For gaze and sound, it stays where its head was last set.

const ActorPoses = preload("actor_poses.gd")
const Attention = preload("attention.gd")
const Clock = preload("clock.gd")
const Turning = preload("turning.gd")

const BEAM_RANGE = 50.0
const MIN_CONFIDENCE = 0.3
const SILENCE_SECONDS = 1.0

var poses

var _z_sign: float
var _torso
var _beam_degrees
var _beam_radians
var _beam_confidence
# The position of its head. It is empty until that is known.
var _place = []
# The yaw of its torso or else its head, in degrees, or NAN if neither has a rotation.
var _facing = NAN
var _has_beam = false
var _speaker = null
var _last_heard = -INF
var _attention = Attention.new()
var _turning = Turning.new()


func _init(file: Dictionary) -> void:
	poses = ActorPoses.new(file["inputs"], ["character"])
	_z_sign = file["z_sign"]
	_torso = poses.use_part("torso")
	_beam_degrees = poses.use_channel("beam_degrees")
	_beam_radians = poses.use_channel("beam_radians")
	_beam_confidence = poses.use_channel("beam_confidence")


## Forgets the earlier moments.
func restart() -> void:
	poses.restart()
	_place = []
	_has_beam = false
	_last_heard = -INF
	_attention = Attention.new()
	_turning = Turning.new()


## Takes the moment's pose. If the character has a sensor's sound beam, it says who is speaking.
func observe(time: float, people: Array) -> void:
	if poses.head.position.is_set:
		var rotation = _torso.rotation if _torso.rotation.is_set else poses.head.rotation
		_facing = NAN
		if rotation.is_set:
			_facing = 2.0 * atan2(_z_sign * rotation.now[1], rotation.now[3]) * Turning.DEGREES
		_place = poses.head.position.now
	_has_beam = _has_beam or _beam_degrees.is_set or _beam_radians.is_set
	if not _has_beam:
		return
	_find_speaker(time, people)
	var is_heard = time - _last_heard < SILENCE_SECONDS - Clock.TOLERANCE
	for person in people:
		if not person.speaking.is_set:
			person.speaking.take([1.0 if is_heard and person == _speaker else 0.0])


## Returns where the character looks at a model frame's time, or nothing if it has no place yet.
func look(time: float, people: Array, style: Dictionary) -> Dictionary:
	if not _place:
		return {}
	var scores = {}
	for person in people:
		if person.engagement >= 0.0:
			scores[person.name] = person.engagement
	_attention.step(time, scores, style)
	var yaw = NAN
	var pitch = NAN
	for person in people:
		if person.name == _attention.looked_at and person.poses.head.position.is_set:
			yaw = _yaw_to(person.poses.head.position.now)
			pitch = _pitch_to(person.poses.head.position.now)
	var rest = 0.0 if is_nan(_facing) else _facing
	_turning.step(time, _attention.looked_at, _attention.reason, yaw, pitch, rest)
	return {
		"target": _attention.looked_at,
		"time": time,
		"reason": _attention.reason,
		"eye_yaw": Turning.wrapped(_turning.eye_yaw - rest),
		"eye_pitch": _turning.eye_pitch,
		"head_yaw": Turning.wrapped(_turning.head_yaw - rest),
		"head_pitch": _turning.head_pitch,
		"body_yaw": Turning.wrapped(_turning.body_yaw - rest),
	}


# The speaker is the person who is nearest in angle to the beam.
func _find_speaker(time: float, people: Array) -> void:
	var beam = _beam_radians.now[0] * Turning.DEGREES if _beam_radians.is_set else INF
	if _beam_degrees.is_set:
		beam = _beam_degrees.now[0]
	var is_doubtful = _beam_confidence.is_set and _beam_confidence.now[0] < MIN_CONFIDENCE
	if not _place or is_doubtful or abs(beam) > BEAM_RANGE + 1e-3:
		return
	var nearest = INF
	for person in people:
		var head = person.poses.head.position
		var bearing = Turning.wrapped(_yaw_to(head.now) - _facing) if head.is_set else NAN
		if abs(bearing) <= BEAM_RANGE and abs(bearing - beam) < nearest:
			nearest = abs(bearing - beam)
			_speaker = person
			_last_heard = time


func _yaw_to(point: Array) -> float:
	return atan2(_place[0] - point[0], _z_sign * (_place[2] - point[2])) * Turning.DEGREES


func _pitch_to(point: Array) -> float:
	return atan2(point[1] - _place[1], floor_distance(point, _place)) * Turning.DEGREES


## Returns the distance between two positions, as seen from above.
static func floor_distance(one: Array, other: Array) -> float:
	return sqrt(pow(one[0] - other[0], 2.0) + pow(one[2] - other[2], 2.0))
