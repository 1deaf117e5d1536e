extends "stage.gd"
## Two recorders and a detector share actors who come, go, hide a hand, and are paused and slowed.


class Controller:
	extends Spatial
	var has_data = true

	func get_has_tracking_data():
		return has_data

	func get_float(action):
		return 0.75 if action == "trigger" else 0.25


func play():
	var controller = Controller.new()
	controller.translation = Vector3(0.2, 1, 0)
	root.add_child(controller)
	player.actor.right_hand = spatial(controller, Vector3())
	player.actor.send_event("too early")
	var detector = add("detector")
	note_signal(detector, "trigger_fired", "fired")
	note_signal(detector, "trigger_released", "released")
	for _n in 2:
		note("path", [add("recorder", {"participant": "../=Zoë"}).path])
	yield(wait(1), "timeout")
	var guest = add("actor", {"person_name": "guest", "head": spatial(root, Vector3(2, 1.7, 0))})
	guest.send_event("arrived")
	player.left_hand.hide()
	yield(wait(1), "timeout")
	paused = true
	player.actor.send_event("menu opened")
	yield(wait(5), "timeout")
	paused = false
	controller.has_data = false
	guest.free()
	Engine.time_scale = 0.25
	yield(wait(0.25), "timeout")
	Engine.time_scale = 1.0
	player.actor.recentre()
	detector.reload()
	yield(wait(0.2), "timeout")
