extends Node
## The logic of [BodyLanguageActor], which reads poses from the scene.

const Names = preload("../core/names.gd")
const Versions = preload("../core/versions.gd")

const GROUP = "body_language_actors"
const CHARACTER_ROLE = 1
const EVENTS_KEPT = 256
const UNTRACKED = [NAN, NAN, NAN, NAN, NAN, NAN, NAN]

# The exported fields belong to the node's script, which extends this one.
var _fields = self
var _channels = {}
var _texts = {}
var _added_parts = {}
# The latest game events, with null for a recentring. Each listener counts how many it has had.
var _events = []
var _event_count = 0


func _enter_tree() -> void:
	add_to_group(GROUP)


## Returns the name by which detectors and recordings know this actor.
func get_actor_name() -> String:
	if _fields.role == CHARACTER_ROLE:
		return Names.CHARACTER
	var words = Names.one_line(_fields.person_name.replace(".", "_"))
	return "user" if words == "" else words


## Sets a channel, such as "heart_rate", until it is set again. NAN means that it is not tracked.
func set_channel(channel: String, value: float) -> void:
	_channels[channel] = value


## Sets a text channel, such as "looked_at", until it is set again. "" means that it has no text.
func set_text(channel: String, text: String) -> void:
	_texts[channel] = text


## Says that a game event, such as "door opened", has just happened.
func send_event(event: String) -> void:
	_add_event(event)


## Says that the actor's poses jump in this frame. Call it when you teleport them.
func recentre() -> void:
	_add_event(null)


## Adds a further part, such as "hips", which follows a 3D node.
func add_part(part: String, node: Node) -> void:
	_added_parts[part] = node


## Returns how many game events and recentrings there have been.
func get_event_count() -> int:
	return _event_count


## Gives a detector, a recorder or a link this moment's poses and channels, and the events that
## have come since [param events_had] of them.
func send_to(receiver, events_had: int) -> void:
	var actor = get_actor_name()
	for n in range(int(max(_events.size() - (_event_count - events_had), 0)), _events.size()):
		if _events[n] == null:
			receiver.recentre(actor)
		else:
			receiver.set_event(actor, _events[n])
	for part in ["head", "left_hand", "right_hand", "torso", "gaze"]:
		if part == "head" or _fields.get(part) != null:
			_send_part(receiver, part, _fields.get(part))
	for part in _added_parts:
		_send_part(receiver, part, _added_parts[part])
	_send_buttons(receiver, "left", _fields.left_hand)
	_send_buttons(receiver, "right", _fields.right_hand)
	if _fields.height > 0.0:
		receiver.set_channel(actor + ".height", _fields.height)
	for channel in _channels:
		receiver.set_channel(actor + "." + channel, _channels[channel])
	for channel in _texts:
		receiver.set_text(actor + "." + channel, _texts[channel])


## Returns the way that the torso or else the head faces, in radians to the left of -Z.
func get_facing() -> float:
	for part in ["torso", "head"]:
		var pose = _pose_of(part, _fields.get(part))
		if not is_nan(pose[0]):
			return 2.0 * atan2(pose[4], pose[6])
	return 0.0


func _add_event(event) -> void:
	_event_count += 1
	_events.append(event)
	if _events.size() > EVENTS_KEPT:
		_events.pop_front()


func _send_part(receiver, part: String, node) -> void:
	var x = _pose_of(part, node)
	receiver.set_part(get_actor_name() + "." + part, x[0], x[1], x[2], x[3], x[4], x[5], x[6])


# Sends the trigger and the grip of an XR controller, under the names of OpenXR's default actions.
func _send_buttons(receiver, side: String, hand) -> void:
	var tracker = _tracker_of(hand) if _is_tracked(hand) else null
	if tracker != null and tracker.has_method("get_float"):
		for button in Names.BUTTONS:
			var key = "%s.%s_%s" % [get_actor_name(), side, button]
			receiver.set_channel(key, tracker.get_float(button))


func _pose_of(part: String, node) -> Array:
	if not _is_tracked(node) or node.global_transform.basis.determinant() == 0.0:
		return UNTRACKED
	var place = node.global_transform.origin
	var basis = node.global_transform.basis
	if _fields.faces_positive_z and not part.ends_with("_hand"):
		basis = basis * Basis(Vector3.UP, PI)
	var turn = Versions.quaternion_of(basis)
	return [place.x, place.y, place.z, turn.x, turn.y, turn.z, turn.w]


func _is_tracked(node) -> bool:
	if not (is_instance_valid(node) and node.is_inside_tree() and node.is_visible_in_tree()):
		return false
	var tracker = _tracker_of(node)
	return tracker == null or tracker.get_has_tracking_data()


# Returns the XRNode3D that a node is, or is under, or else null.
func _tracker_of(node):
	while node != null and not node.has_method("get_has_tracking_data"):
		node = node.get_parent()
	return node
