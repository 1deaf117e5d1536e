extends "stage.gd"
## A taught character behaves in two situations, and plays the clips of one class.


func play():
	var animations = AnimationPlayer.new()
	root.add_child(animations)
	for clip in given.clips:
		var animation = Animation.new()
		animation.loop = true
		animations.add_animation(clip, animation)
	var fields = {"policy_file": given.file, "first_situation": given.situations[0]}
	fields["animation_player"] = animations
	var taught = add("taught_character", fields)
	note_signal(taught, "behaviour_changed", "behaviour")
	yield(wait(1), "timeout")
	note("playing", [taught.get_behaviour("arms"), animations.current_animation])
	for name in given.situations[1]:
		taught.set_situation(name, given.situations[1][name])
	yield(wait(3), "timeout")
	note("playing", [taught.get_behaviour("arms"), animations.current_animation])
