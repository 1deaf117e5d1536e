extends "stage.gd"
## Runs a detector, a trigger and the gaze, with the exported model or over the live link.


func play():
	var detector = add("detector", given.get("detector", {}))
	var trigger = add("trigger", {"detector": detector, "trigger_or_gesture": "attends"})
	var turned = {"body": character.body, "head": character.head, "left_eye": character.eye}
	turned["detector"] = detector
	var gaze = add("gaze", turned)
	note_signal(trigger, "fired", "fired")
	note_signal(trigger, "released", "released")
	note_signal(gaze, "target_changed", "target")
	note("self-test", [detector.run_self_test().passed])
	note("path", [add("recorder").path])
	while time < given.seconds:
		yield(wait(0.5), "timeout")
		var errors = [_degrees_off(character.root), _degrees_off(character.head)]
		note("look", errors + [_degrees_off(character.eye), detector.is_live()])


# Returns the angle between the way that a part of the character faces and the way to the player.
func _degrees_off(node):
	var way = player.head.global_transform.origin - character.head.global_transform.origin
	return rad2deg(node.global_transform.basis.z.angle_to(way))
