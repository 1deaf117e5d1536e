extends "stage.gd"
## Nodes are given files and fields that are not right, and the game goes on.


func play():
	var nodes = []
	for file in ["res://none.json", "res://unity.json", "res://project.godot"]:
		nodes.append(add("detector", {"model_file": file}))
		add("gaze", {"detector": nodes.back(), "head": character.head})
	nodes.append(add("recorder", {"folder": "res://project.godot/takes"}))
	for file in ["res://none.json", "res://unity.json"]:
		nodes.append(add("taught_character", {"policy_file": file}))
		nodes.back().set_situation("distance", "far")
	add("trigger", {"detector": add("detector"), "trigger_or_gesture": "atends"})
	add("actor", {"head": player.head})
	yield(wait(1), "timeout")
	for node in nodes:
		note("error", [node.error])
	note("self-test", [nodes[1].run_self_test()["message"]])
	note("answers", [nodes[0].get_probability(), nodes[1].get_value(), nodes[2].is_on("user", "x")])
