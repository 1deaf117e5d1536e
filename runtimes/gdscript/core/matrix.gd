## A large MatMul step, such as a layer of a network.
##
## Its weights are held as 3 by 3 blocks, so that the engine does nine multiplications for each one
## that the script asks for. A basis has 32-bit numbers, as the network had when it was trained.

var _first: int
var _count: int
# The registers that it reads. The last is repeated, with no weight, to fill the last block.
var _sources = []
var _blocks = []


## Takes the step as the file has it, and the register of its first result.
func _init(step: Dictionary, first: int) -> void:
	_first = first
	_count = int(step["count"])
	var width = step["a"].size()
	for source in step["a"]:
		_sources.append(int(source))
	while _sources.size() % 3 != 0:
		_sources.append(_sources.back())
	var weights = step["numbers"]
	for row in range(0, _count, 3):
		var columns = []
		for column in _sources.size():
			var three = Vector3()
			for n in 3:
				if column < width and row + n < _count:
					three[n] = weights[(row + n) * width + column]
			columns.append(three)
		for n in range(0, columns.size(), 3):
			_blocks.append(Basis(columns[n], columns[n + 1], columns[n + 2]))


## Writes the step's results into the registers.
func multiply(r: Array) -> void:
	var sources = _sources
	var blocks = _blocks
	var inputs = []
	for n in range(0, sources.size(), 3):
		inputs.append(Vector3(r[sources[n]], r[sources[n + 1]], r[sources[n + 2]]))
	var place = 0
	var end = _first + _count
	for register in range(_first, end, 3):
		var sum = Vector3()
		for three in inputs:
			sum += blocks[place] * three
			place += 1
		r[register] = sum.x
		if register + 1 < end:
			r[register + 1] = sum.y
		if register + 2 < end:
			r[register + 2] = sum.z
