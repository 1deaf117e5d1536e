## A position, a rotation or a channel, which it resamples as the workbench resamples a recording.
##
## Its numbers are in arrays, because Godot's vectors have only 32 bits. Four are a unit quaternion.

## A number beyond this counts as unknown, as NAN does.
const LARGEST = 1e9

## Whether [member now] holds the numbers of this moment.
var is_set = false
var now = []
## The time at which the numbers were last known, before this moment.
var last_time = -INF

var _last = []


## Takes this moment's numbers, and keeps the array.
func take(numbers: Array) -> void:
	now = numbers
	is_set = true


## Ends the moment that has this time.
func end_moment(time: float) -> void:
	_last = now
	last_time = time
	is_set = false


## Returns the numbers at the clock's model frame, or nothing if they are not known then.
func sample(clock) -> Array:
	if is_set and clock.is_on_moment:
		return now
	var age = clock.frame_time - last_time
	if not is_set:
		# Trackers tick at different times, so a very recent sample still counts.
		return _last if age < 0.5 / clock.rate and clock.can_bridge(age) else []
	var span = clock.now - last_time
	if not clock.can_bridge(span):
		return []
	var of_now = age / span
	var of_last = 1.0 - of_now
	if now.size() == 4:
		var cosine = _last[0] * now[0] + _last[1] * now[1] + _last[2] * now[2] + _last[3] * now[3]
		var angle = acos(abs(cosine)) if abs(cosine) < 1.0 else 1e-9
		var sine = sin(angle)
		of_last = sin(of_last * angle) / sine
		of_now = sin(of_now * angle) / (-sine if cosine < 0.0 else sine)
	var between = []
	for n in now.size():
		between.append(of_last * _last[n] + of_now * now[n])
	return between
