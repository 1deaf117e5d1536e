extends Node
## The logic of [BodyLanguageTrigger], which passes on one trigger or gesture of a detector.

## The trigger has fired, or the gesture has been made.
signal fired
## The trigger has been released.
signal released

const Names = preload("../core/names.gd")
const Versions = preload("../core/versions.gd")

const UNKNOWN = '%s: the model has no trigger or gesture called "%s". It has %s.'

## The person whom the latest signal was about.
var last_actor: String = ""

# The exported fields belong to the node's script, which extends this one.
var _fields = self


func _ready() -> void:
	set_process(not Engine.is_editor_hint() and _fields.detector != null)
	if is_processing():
		Versions.listen(_fields.detector, "trigger_fired", self, "_on_fired")
		Versions.listen(_fields.detector, "gesture_detected", self, "_on_fired")
		Versions.listen(_fields.detector, "trigger_released", self, "_on_released")


# The name is checked in the first frame, by when the detector has read its file.
func _process(_delta: float) -> void:
	set_process(false)
	var known = _fields.detector.get_known_names() if is_instance_valid(_fields.detector) else null
	if known != null and not _fields.trigger_or_gesture in known:
		push_error(UNKNOWN % [name, _fields.trigger_or_gesture, Names.joined(known, ", ")])


func _on_fired(actor: String, which: String) -> void:
	_pass_on("fired", actor, which)


func _on_released(actor: String, which: String) -> void:
	_pass_on("released", actor, which)


func _pass_on(signal_name: String, actor: String, which: String) -> void:
	if which == _fields.trigger_or_gesture and _fields.only_person in ["", actor]:
		last_actor = actor
		emit_signal(signal_name)
