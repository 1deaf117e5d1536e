## Gives one detector, recorder or link the poses of a scene's actors, on a clock of its own.

const Actor = preload("actor.gd")
const Names = preload("../core/names.gd")

## The game's own scripts and animations move the actors first, since their priority is 0.
const PROCESS_PRIORITY = 100
const GAZE_GROUP = "body_language_gaze"
## After a hitch or a suspended app, the clock goes on by no more than this many seconds.
const LONGEST_STEP = 1.0
const SAME_NAME = "Two Body Language actors are called %s. Give each a name of its own."

## The seconds for which it has run, without pauses.
var time = 0.0
## The actors of the latest moment, by name.
var actors = {}
## Whether the game has been paused since the latest moment.
var was_paused = false

# How many events of each actor have been passed on or skipped, by the actor's instance id.
var _events_had = {}
var _has_warned = false
var _time_scale = Engine.time_scale


## Events from before this moment are not passed on.
func _init(tree: SceneTree) -> void:
	_count_events(tree)


## Gives [param receiver] the moment of a frame that has this [param delta]. If [param chosen] has
## no actors, all those in the scene are used.
func send(receiver, tree: SceneTree, chosen: Array, delta: float) -> void:
	# The gaze's angles are measured from the reported pose, so that pose must not include them.
	for gaze in tree.get_nodes_in_group(GAZE_GROUP):
		gaze.undo_turns()
	var before = actors
	actors = _by_name(chosen if chosen else tree.get_nodes_in_group(Actor.GROUP))
	for name in before:
		if not (is_instance_valid(before[name]) and actors.get(name) == before[name]):
			receiver.forget(name)
		elif was_paused and delta > 0.0 and name != Names.CHARACTER:
			# A player goes on moving while the game is paused.
			receiver.recentre(name)
	was_paused = delta == 0.0 and (was_paused or Engine.time_scale == 0.0)
	for actor in actors.values():
		if is_instance_valid(actor):
			actor.send_to(receiver, _events_had.get(actor.get_instance_id(), 0))
	_count_events(tree)
	time += _real_seconds(delta)
	receiver.advance(time)


# Slow motion does not slow a player's body, so the time scale is taken out of a frame's delta.
func _real_seconds(delta: float) -> float:
	# If the scale has just changed, the delta may have either one. The larger adds no false gap.
	var scale = max(_time_scale, Engine.time_scale)
	_time_scale = Engine.time_scale
	var seconds = delta / scale if scale > 0.0 else 0.0
	return seconds if seconds < LONGEST_STEP else LONGEST_STEP


func _by_name(candidates: Array) -> Dictionary:
	var found = {}
	for actor in candidates:
		if not (is_instance_valid(actor) and actor.is_inside_tree()):
			continue
		var name = actor.get_actor_name()
		if not found.has(name):
			found[name] = actor
		elif found[name] != actor and not _has_warned:
			_has_warned = true
			push_error(SAME_NAME % name)
	return found


func _count_events(tree: SceneTree) -> void:
	# An actor that is only out of the tree keeps its count, so that no event is given twice.
	for id in _events_had.keys():
		if instance_from_id(id) == null:
			_events_had.erase(id)
	for actor in tree.get_nodes_in_group(Actor.GROUP):
		_events_had[actor.get_instance_id()] = actor.get_event_count()
