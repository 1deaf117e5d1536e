extends "stage.gd"
## Records the player, with a channel, two texts and a game event. It may be killed at the end.


func play():
	var recorder = add("recorder", {"participant": given.participant, "stage": "lobby"})
	note("path", [recorder.path])
	player.actor.set_channel("heart_rate", 72)
	player.actor.set_text("looked_at", "menu")
	yield(wait(2), "timeout")
	player.actor.set_text("room", "café")
	player.actor.set_text("looked_at", "")
	player.actor.send_event("door opened")
	yield(wait(given.seconds - 2), "timeout")
	if given.get("is_killed"):
		var file = File.new()
		file.open("res://killed_at.txt", File.WRITE)
		file.store_string(str(time))
		file.close()
		OS.kill(OS.get_process_id())
