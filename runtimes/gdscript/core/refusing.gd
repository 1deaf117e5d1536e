## The base of the classes that can refuse a file or a call, since GDScript has no exceptions.

## A call was refused, and did nothing.
signal refused(message)

const MOST_MESSAGES_SHOWN = 100

## Why the file was refused, or "" if it was not. After that, every method is harmless to call.
var error: String = ""

var _shown = {}


## Refuses a call. A message is shown only once, because a game repeats its calls in every frame.
func refuse(message: String) -> void:
	if not _shown.has(message) and _shown.size() < MOST_MESSAGES_SHOWN:
		_shown[message] = true
		push_error(message)
	emit_signal("refused", message)


func _refuse_file(message: String) -> void:
	error = message
	refuse(message)


func _accepts_time(time: float) -> bool:
	if abs(time) < 1e10:
		return true
	refuse("The time must be a number of seconds (found %s)." % time)
	return false
