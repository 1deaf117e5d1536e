## Turns the character towards a target within human speeds and ranges: first the eyes, then the
## head, and last the body. Angles are degrees in the room, to the left and upwards.

const Attention = preload("attention.gd")
const Versions = preload("versions.gd")

const DEGREES = 180.0 / PI
const EYE_SPEED = 400.0
const HEAD_SPEED = 150.0
const BODY_SPEED = 60.0
const EYE_REACH = 35.0
const NECK_REACH = 70.0
const HEAD_DELAY = 0.1
const BODY_DELAY = 0.7
const HEAD_EASING = 0.15
const BODY_EASING = 0.4
## The body turns only until it is within this many degrees of the target.
const BODY_TOLERANCE = 20.0
const GLANCE_SHARE = 0.6
const PITCH_SHARE = 0.6
const MAX_PITCH = 45.0
const IDLE_SECONDS = 3.5
const IDLE_YAWS = [0.0, 14.0, -6.0, -18.0, 3.0]
const IDLE_PITCHES = [-22.0, -4.0, -20.0, -2.0, -6.0]

var eye_yaw = 0.0
var eye_pitch = 0.0
var head_yaw = 0.0
var head_pitch = 0.0
var body_yaw = 0.0

var _time = NAN
var _target = ""
var _since = -INF


## Turns towards [param target], who is "" while the character idles. [param yaw] is NAN if their
## direction is unknown, and [param rest] is the character's yaw when it has no target.
func step(
	time: float, target: String, reason: String, yaw: float, pitch: float, rest: float
) -> void:
	if is_nan(_time):
		_time = time
		eye_yaw = rest
		head_yaw = rest
		body_yaw = rest
	var seconds = time - _time
	_time = time
	if target != _target:
		_target = target
		_since = time
	if target == "":
		var look = posmod(int(time / IDLE_SECONDS), IDLE_YAWS.size())
		yaw = rest + IDLE_YAWS[look]
		pitch = IDLE_PITCHES[look]
	elif is_nan(yaw):
		yaw = eye_yaw
		pitch = eye_pitch
	pitch = _within(pitch, MAX_PITCH)
	var age = time - _since + 1e-6
	if age >= BODY_DELAY and reason != Attention.GLANCING:
		var goal = rest if target == "" else yaw - _within(wrapped(yaw - rest), BODY_TOLERANCE)
		body_yaw += _eased(wrapped(goal - body_yaw), seconds, BODY_EASING, BODY_SPEED)
	if age >= HEAD_DELAY:
		var offset = wrapped(yaw - body_yaw)
		if reason == Attention.GLANCING:
			offset -= _within((1.0 - GLANCE_SHARE) * offset, EYE_REACH)
		var head_goal = body_yaw + _within(offset, NECK_REACH)
		head_yaw += _eased(head_goal - head_yaw, seconds, HEAD_EASING, HEAD_SPEED)
		head_pitch += _eased(PITCH_SHARE * pitch - head_pitch, seconds, HEAD_EASING, HEAD_SPEED)
	head_yaw = body_yaw + _within(head_yaw - body_yaw, NECK_REACH)
	var eye_goal = head_yaw + _within(wrapped(yaw - head_yaw), EYE_REACH)
	eye_yaw += _within(eye_goal - eye_yaw, EYE_SPEED * seconds)
	eye_pitch += _within(pitch - eye_pitch, EYE_SPEED * seconds)


## Returns the same angle within half a turn of 0.
static func wrapped(degrees: float) -> float:
	return degrees - 360.0 * floor((degrees + 180.0) / 360.0)


static func _within(value: float, limit: float) -> float:
	return Versions.limited(value, -limit, limit)


# Returns how much of the remaining angle to turn in some seconds, at no more than a speed.
static func _eased(remaining: float, seconds: float, easing: float, speed: float) -> float:
	return _within(remaining * (1.0 - exp(-seconds / easing)), speed * seconds)
