## Gathers one moment's parts and channels, for a recorder or a live link to write.

const Names = preload("names.gd")
const Part = preload("part.gd")
const PoseReceiver = preload("pose_receiver.gd")
const Track = preload("track.gd")

## Moments that follow one another more closely than this are thinned out.
const SHORTEST_STEP = 1.0 / 130.0
## After the game's clock has started again, the moments go on this many seconds later.
const RESTART_GAP = 2.0

## The seconds from the first moment to the latest, which always rise.
var time = -INF
## The game's time minus [member time].
var offset = 0.0

var _actors = {}


## Takes a part's position and quaternion, as seven numbers.
func set_part(actor: String, name: String, pose: Array) -> void:
	var own = _numbers_of(actor)
	var count = Part.known_count(pose)
	if count == 0:
		own.erase(name)
	else:
		own[name] = pose if count == 7 else [pose[0], pose[1], pose[2]]


## Takes a channel's value.
func set_channel(actor: String, name: String, value: float) -> void:
	var own = _numbers_of(actor)
	if abs(value) < Track.LARGEST:
		own[name] = [value]


## Ends the moment. Returns each actor's numbers by name, with the character first. If the moment
## comes too soon, this returns null, its parts are dropped and its channels wait.
func end(game_time: float):
	if time == -INF:
		offset = game_time
	var step = game_time - offset - time
	if step < -PoseReceiver.RESTART_SECONDS:
		offset = game_time - time - RESTART_GAP
	elif step < SHORTEST_STEP:
		for own in _actors.values():
			for name in own.keys():
				if own[name].size() > 1:
					own.erase(name)
		return null
	time = game_time - offset
	var ordered = {}
	for actor in [Names.CHARACTER] + _actors.keys():
		if _actors.has(actor):
			ordered[actor] = _actors[actor]
	_actors = {}
	return ordered


func _numbers_of(actor: String) -> Dictionary:
	if not _actors.has(actor):
		_actors[actor] = {}
	return _actors[actor]
