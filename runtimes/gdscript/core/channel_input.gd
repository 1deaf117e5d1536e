## A channel that the model reads, and the game's channels that supply it.

const Track = preload("track.gd")

const SHORTEST = 0.3
const TALLEST = 3.0

var role: String
var name: String
## It is "channel", "signal", "event" or "height".
var kind: String
var register: int
## The tracks of the game's channels.
var sources = []
## It is set when a text channel has some text, which may not be this input's.
var any_text = Track.new()
## A signal's last value, the height, or 1 if an event has come since the last model frame.
var held = 0.0


func _init(input: Dictionary) -> void:
	role = input["role"]
	name = input["name"]
	kind = input["kind"]
	register = int(input["register"])


## Updates [member held] from the moment's values.
func hold() -> void:
	var value = -INF
	for source in sources:
		if source.is_set and source.now[0] > value:
			value = source.now[0]
	if kind == "event" and value > 0.0:
		held = 1.0
	elif kind == "height" and held == 0.0 and value >= SHORTEST and value <= TALLEST:
		held = value
	elif kind == "signal" and value > -INF:
		held = value
	elif kind == "signal" and any_text.is_set:
		held = 0.0


## Writes the value at the clock's model frame into its register.
func write(clock, registers: Array) -> void:
	var value = held
	if kind == "event":
		held = 0.0
	elif kind == "channel":
		value = -INF
		for source in sources:
			for number in source.sample(clock):
				if number > value:
					value = number
	registers[register] = value if value > -INF else 0.0
