extends "refusing.gd"
## What a detector, a recorder and a live link have in common: the way that they take poses.
##
## Give each moment's poses and channels, in the world's frame, and then the moment's time.

const Names = preload("names.gd")

## If the time goes back by more than this many seconds, the game's clock has started again.
const RESTART_SECONDS = 1.0
const MOST_KEYS_CACHED = 4096

var _split_keys = {}


## Gives a part's pose at this moment. The key names the actor and the part, such as "user.head".
## A part that is not set, or is NAN, is not tracked. For a position alone, give a zero quaternion.
func set_part(
	key: String, px: float, py: float, pz: float, qx: float, qy: float, qz: float, qw: float
) -> void:
	_take_part(key, [px, py, pz, qx, qy, qz, qw])


## Gives a channel's value at this moment. The key is such as "user.trigger".
func set_channel(_key: String, _number: float) -> void:
	pass


## Gives a text channel's text, which lasts until it has another. The key is such as "user.place".
func set_text(key: String, text: String) -> void:
	set_channel(key + "=" + text.strip_edges(), 1.0)


## Says that a game event, such as "door opened", happens at this moment.
func set_event(actor: String, name: String) -> void:
	set_channel(actor + "." + Names.EVENT_PREFIX + name, 1.0)


## Says that an actor's poses are about to jump, as when a headset is recentred.
func recentre(_actor: String) -> void:
	pass


## Drops a person who has left, and releases their triggers.
func forget(_actor: String) -> void:
	pass


## Ends the moment, at the game's time in seconds and at any frame rate. If the time has not risen,
## as in a pause, its parts are ignored, and its channels and events wait for the next moment.
func advance(_time: float) -> void:
	pass


func _take_part(_key: String, _pose: Array) -> void:
	pass


# Returns the actor and the name in a key, or refuses it and returns nothing.
func _split(key: String) -> Array:
	if not _split_keys.has(key):
		if _split_keys.size() >= MOST_KEYS_CACHED:
			_split_keys.clear()
		_split_keys[key] = Names.split_key(key)
	if not _split_keys[key]:
		refuse('"%s" is not a name like user.head or user.trigger.' % key)
	return _split_keys[key]
