## What a detector keeps for one person.

const ActorPoses = preload("actor_poses.gd")

var name: String
## Their state in the program.
var state: Dictionary
var poses
## The track of their "speaking" channel.
var speaking
## The probability of each value, at the latest model frame.
var probabilities = {}
## The number of their first model frame, or -1 until their first moment has ended.
var first_frame = -1
## Whether anything of theirs was set since the last moment.
var is_mentioned = false
var last_mentioned = INF
var is_forgotten = false
## Their score for the character's gaze, or NAN while their head is not tracked.
var engagement = NAN


func _init(actor: String, inputs: Array, fresh_state: Dictionary) -> void:
	name = actor
	state = fresh_state
	poses = ActorPoses.new(inputs, ["user", "partner"])
	speaking = poses.use_channel("speaking")
