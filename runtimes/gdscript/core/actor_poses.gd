## Holds one actor's parts and channels, and writes them into a program's inputs.

const ChannelInput = preload("channel_input.gd")
const Clock = preload("clock.gd")
const Names = preload("names.gd")
const Part = preload("part.gd")
const Track = preload("track.gd")

var head
## The parts that anything reads, by name.
var parts = {}

# The time of the last moment before a jump.
var _before_jump = -INF
var _channels = {}
var _tracks = []
var _part_inputs = []
var _channel_inputs = []


## Takes those of the model's [param inputs] that have one of these [param roles].
func _init(inputs: Array, roles: Array) -> void:
	head = use_part("head")
	for input in inputs:
		if not input["role"] in roles:
			continue
		if input["kind"] == "part":
			_part_inputs.append([input["role"], use_part(input["name"]), int(input["register"])])
		else:
			_channel_inputs.append(ChannelInput.new(input))
	for input in _channel_inputs:
		if input.kind == "signal":
			_tracks.append(input.any_text)


## Returns the part with this name, which is kept from now on.
func use_part(name: String):
	if not parts.has(name):
		parts[name] = Part.new()
		_tracks += [parts[name].position, parts[name].rotation]
	return parts[name]


## Returns the track of the game's channel with this name, which is kept from now on.
func use_channel(name: String):
	if not _channels.has(name):
		_channels[name] = Track.new()
		_tracks.append(_channels[name])
		for input in _channel_inputs:
			if Names.supplies_channel(name, input.name):
				input.sources.append(_channels[name])
	return _channels[name]


## Returns the tracks to set for the game's channel with this name.
func find_channel(name: String) -> Array:
	var tracks = []
	var is_read = _channels.has(name)
	for input in _channel_inputs:
		is_read = is_read or Names.supplies_channel(name, input.name)
		if input.kind == "signal" and Names.shares_text_channel(name, input.name):
			tracks.append(input.any_text)
	if is_read:
		tracks.append(use_channel(name))
	return tracks


## Takes the moment's height, or else its signals and events, which no earlier model frame may see.
func hold(is_height: bool) -> void:
	for input in _channel_inputs:
		if input.kind != "channel" and is_height == (input.kind == "height"):
			input.hold()


## Returns a part's position at the clock's model frame, or nothing if it is not known then.
func sample_position(part, clock) -> Array:
	# One frame without the parts keeps a jump from looking like a fast movement.
	if clock.frame_time - _before_jump <= 1.0 / clock.rate + Clock.TOLERANCE:
		return []
	return part.position.sample(clock)


## Writes this actor's inputs at the clock's model frame into registers that hold zeros.
func write(role: String, clock, registers: Array) -> void:
	for input in _part_inputs:
		if input[0] != role:
			continue
		var position = sample_position(input[1], clock)
		if position:
			var register = input[2]
			for number in position + input[1].rotation.sample(clock):
				registers[register] = number
				register += 1
	for input in _channel_inputs:
		if input.role == role:
			input.write(clock, registers)


## Ends the moment that has this time.
func end_moment(time: float) -> void:
	for track in _tracks:
		if track.is_set:
			track.end_moment(time)


## Ignores the parts that were set since the last moment.
func ignore_parts() -> void:
	for part in parts.values():
		part.position.is_set = false
		part.rotation.is_set = false


## Takes the time of the last moment before the parts jump.
func recentre(time: float) -> void:
	_before_jump = time
	for part in parts.values():
		part.position.last_time = -INF
		part.rotation.last_time = -INF


## Forgets the earlier moments, but not the height or what was set since the last one.
func restart() -> void:
	_before_jump = -INF
	for track in _tracks:
		track.last_time = -INF
	for input in _channel_inputs:
		if input.kind != "height":
			input.held = 0.0
