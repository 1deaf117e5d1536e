## The times of the game's latest moment, and of the model frame that is being worked out.

## Times that are closer than this many seconds are the same moment.
const TOLERANCE = 1e-6
const MAX_GAP_SECONDS = 0.5
const MAX_GAP_STEPS = 3.0
const STEPS_KEPT = 15

## Model frames a second.
var rate: float
var now: float = -INF
var frame_time: float = 0.0
## Whether the model frame falls on the latest moment.
var is_on_moment: bool = false

var _steps = []


func _init(model_rate: float) -> void:
	rate = model_rate


## Takes the time of a new moment.
func tick(time: float) -> void:
	if now > -INF:
		_steps.append(time - now)
		if _steps.size() > STEPS_KEPT:
			_steps.pop_front()
	now = time


## Takes the time of the next model frame.
func start_frame(time: float) -> void:
	frame_time = time
	is_on_moment = now - time <= TOLERANCE


## Forgets the earlier moments.
func restart() -> void:
	now = -INF
	_steps.clear()


## Returns whether a gap is within half a second, or three of the game's median steps.
func can_bridge(seconds: float) -> bool:
	if seconds <= MAX_GAP_SECONDS + TOLERANCE:
		return true
	var too_short = 0
	for step in _steps:
		if seconds > MAX_GAP_STEPS * step + TOLERANCE:
			too_short += 1
	return 2 * too_short < _steps.size()
