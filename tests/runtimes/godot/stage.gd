extends SceneTree
## A scene with a scripted player and a character, which the tests' games extend.
##
## The last argument is JSON, which becomes `given`. A game's `play` reports with `note`.

const TURN_SECONDS = 6.0
const CHARACTER_PLACE = Vector3(1, 0, -2)

var given = parse_json(OS.get_cmdline_args()[-1])
var time = 0.0
var player = {}
var character = {}


func _initialize():
	# A script error ends `play` without ending the game, so there is a limit in the game's time.
	create_timer(given.get("limit", 300)).connect("timeout", self, "quit", [1])
	yield(self, "idle_frame")
	var rig = spatial(root, Vector3(0, 0, 0))
	for part in ["head", "left_hand", "right_hand"]:
		player[part] = spatial(rig, Vector3(0, 1.6, 0))
	player["actor"] = add("actor", player.duplicate())
	# The character is a model that faces +Z, and is turned away from the player's side.
	character["root"] = spatial(root, CHARACTER_PLACE)
	character.root.rotate_y(0.3)
	character["body"] = spatial(character.root, Vector3())
	character["head"] = spatial(character.body, Vector3(0, 1.3, 0))
	character["eye"] = spatial(character.head, Vector3(0.03, 0, 0.1))
	character["actor"] = add("actor", {"role": 1, "head": character.head, "faces_positive_z": true})
	_move_player()
	yield(call("play"), "completed")
	quit()


func _idle(delta):
	if player.has("actor") and not paused:
		time += delta
		_move_player()


func add(kind, fields = {}):
	var node = load("res://nodes/body_language_%s.gd" % kind).new()
	for field in fields:
		assert(field in node)
		node.set(field, fields[field])
	root.add_child(node)
	return node


func spatial(parent, place):
	var node = Spatial.new()
	node.translation = place
	parent.add_child(node)
	return node


func wait(seconds):
	return create_timer(seconds)


func note(kind, details = []):
	printraw("note ", to_json([kind, time] + details), "\n")


func note_signal(node, signal_name, label):
	var count = 0
	for one in node.get_signal_list():
		if one.name == signal_name:
			count = one.args.size()
	node.connect(signal_name, self, "_note_%d" % count, [label])


func _note_0(label):
	note(label)


func _note_1(first, label):
	note(label, [first])


func _note_2(first, second, label):
	note(label, [first, second])


func _note_3(first, second, third, label):
	note(label, [first, second, third])


# The player looks away for one turn and attends for the next, and sways all the time.
func _move_player():
	var t = time + given.get("phase", 0.0)
	var turn = int(time / TURN_SECONDS)
	var place = Vector3(-0.4 + 0.2 * sin(0.37 * t), 1.65 + 0.01 * sin(3 * t), 0.2 * sin(0.23 * t))
	var target = CHARACTER_PLACE + Vector3(0.1 * sin(2 * t), 1.3, 0)
	if turn % 2 == 0:
		target = place + Vector3(-2 if turn % 4 == 0 else 2, 0.5 * sin(t), 1 + sin(0.7 * t))
	var facing = Transform(Basis(), place).looking_at(target, Vector3.UP)
	player.head.transform = Transform(player.head.transform.basis.slerp(facing.basis, 0.3), place)
	player.head.orthonormalize()
	for side in [["left_hand", -0.25], ["right_hand", 0.25]]:
		var offset = Vector3(side[1], -0.6 + 0.05 * sin(1.3 * t + side[1]), -0.2)
		player[side[0]].transform = player.head.transform.translated(offset)
