extends Label
## Shows what the detector says.

## The detector whose answers are shown.
@export var detector: BodyLanguageDetector

var _latest: String = "Nothing has fired yet."


func _process(_delta: float) -> void:
	var answer: String = "%s (%.2f)" % [detector.get_value(), detector.get_probability()]
	if detector.error != "":
		answer = detector.error
	elif detector.get_value() == "":
		answer = "There is no answer yet. Press Listen on the Live page, or export a model."
	var source: String = "The workbench answers." if detector.is_live() else ""
	text = "Use the arrow keys. %s\n%s\n%s" % [source, answer, _latest]


func _on_detected(actor: String, what: String) -> void:
	_latest = "%s: %s" % [actor, what]
