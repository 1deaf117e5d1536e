## Interprets a model's program: its features, learner, smoothing, gestures, scores and triggers.
##
## All people share the program and its registers, and each has a state of their own.

const Matrix = preload("matrix.gd")

## A MatMul with this many weights is a learner's, for which 32-bit numbers are enough.
const LARGE_MATRIX = 128
const OPERATORS = {
	"Add": "_add",
	"Sub": "_subtract",
	"Mul": "_multiply",
	"Div": "_divide",
	"Pow": "_power",
	"Max": "_larger",
	"Min": "_smaller",
	"Greater": "_greater",
	"GreaterOrEqual": "_greater_or_equal",
	"Where": "_where",
	"Abs": "_absolute",
	"Sqrt": "_square_root",
	"Exp": "_exponential",
	"Log": "_logarithm",
	"Tanh": "_hyperbolic_tangent",
	"Sin": "_sine",
	"Cos": "_cosine",
	"Atan": "_arctangent",
}

## The inputs come first, and then the state, the constants and each step's results.
var registers = []

var _input_count: int
var _next_state = []
# Each step has a method, the registers of its results, and two arguments for that method.
var _steps = []
var _delayed_count = 0
# The registers that each result is made from, by the result's own register. One index then serves
# a whole line of an operator, which is faster.
var _a = []
var _b = []
var _c = []
# The state of the person whose frame is being run.
var _state = {}


func _init(data: Dictionary) -> void:
	_input_count = int(data["inputs"])
	_next_state = _integers(data["next_state"])
	registers = _zeros(_input_count + _next_state.size()) + data["constants"]
	var first = registers.size()
	registers += _zeros(int(data["registers"]) - first)
	for operands in [_a, _b, _c]:
		operands.resize(registers.size())
	for step in data["steps"]:
		var results = range(first, first + int(step["count"]))
		_add_step(step, results)
		first += results.size()


## Returns the state with which a person starts.
func fresh_state() -> Dictionary:
	return {"kept": _zeros(_next_state.size()), "delayed": _zeros(_delayed_count), "frame": 0}


## Sets the inputs to zero, which means that nothing is tracked.
func clear_inputs() -> void:
	var r = registers
	for n in _input_count:
		r[n] = 0.0


## Runs one frame on the inputs in the registers, leaves the results there, and advances a state.
func run(state: Dictionary) -> void:
	_state = state
	var r = registers
	var kept = state["kept"]
	var place = _input_count
	for number in kept:
		r[place] = number
		place += 1
	for step in _steps:
		call(step[0], r, step[1], step[2], step[3])
	place = 0
	for register in _next_state:
		kept[place] = r[register]
		place += 1
	state["frame"] += 1


func _add_step(step: Dictionary, results: Array) -> void:
	var operator = step["op"]
	if operator == "MatMul" and step["numbers"].size() >= LARGE_MATRIX:
		_steps.append(["_large_matrix", results, Matrix.new(step, results[0]), null])
	elif operator == "MatMul":
		_add_weighted_sums(step, results)
	elif operator == "Delay":
		_steps.append(["_delay", results, int(step["a"][0]), [_delayed_count, int(step["frames"])]])
		_delayed_count += int(step["frames"])
	elif operator == "Trees":
		var nodes = [_integers(step["a"]), _integers(step["b"]), _integers(step["c"])]
		nodes += [step["numbers"], step["leaves"]]
		_steps.append(["_trees", results, _integers(step["roots"]), nodes])
	else:
		for own in [["a", _a], ["b", _b], ["c", _c]]:
			var sources = step.get(own[0], [])
			for n in sources.size():
				own[1][results[n]] = int(sources[n])
		_steps.append([OPERATORS[operator], results, _a, _b])


# Gives each result of a small MatMul its registers and its weights, without those that are zero.
func _add_weighted_sums(step: Dictionary, results: Array) -> void:
	var place = 0
	for result in results:
		_a[result] = []
		_b[result] = []
		for source in step["a"]:
			if step["numbers"][place] != 0.0:
				_a[result].append(int(source))
				_b[result].append(step["numbers"][place])
			place += 1
	if _steps and _steps.back()[0] == "_weighted_sums":
		_steps.back()[1] += results
	else:
		_steps.append(["_weighted_sums", results, _a, _b])


static func _integers(numbers: Array) -> Array:
	var integers = []
	for number in numbers:
		integers.append(int(number))
	return integers


static func _zeros(count: int) -> Array:
	var zeros = []
	for _n in count:
		zeros.append(0.0)
	return zeros


# The operators' arguments have no types, because Godot 3 takes time to check them.
func _add(r, results, a, b):
	for n in results:
		r[n] = r[a[n]] + r[b[n]]


func _subtract(r, results, a, b):
	for n in results:
		r[n] = r[a[n]] - r[b[n]]


func _multiply(r, results, a, b):
	for n in results:
		r[n] = r[a[n]] * r[b[n]]


func _divide(r, results, a, b):
	for n in results:
		# Godot 3 stops at a division by zero, whose result a later Where may discard.
		var divisor = r[b[n]]
		r[n] = r[a[n]] / divisor if divisor != 0.0 else r[a[n]] * INF


func _power(r, results, a, b):
	for n in results:
		r[n] = pow(r[a[n]], r[b[n]])


func _larger(r, results, a, b):
	for n in results:
		# Godot 3's max and min round to 32 bits.
		var one = r[a[n]]
		var other = r[b[n]]
		r[n] = one if one > other else other


func _smaller(r, results, a, b):
	for n in results:
		var one = r[a[n]]
		var other = r[b[n]]
		r[n] = one if one < other else other


func _greater(r, results, a, b):
	for n in results:
		r[n] = 1.0 if r[a[n]] > r[b[n]] else 0.0


func _greater_or_equal(r, results, a, b):
	for n in results:
		r[n] = 1.0 if r[a[n]] >= r[b[n]] else 0.0


func _where(r, results, a, b):
	var c = _c
	for n in results:
		r[n] = r[b[n]] if r[a[n]] != 0.0 else r[c[n]]


func _absolute(r, results, a, _unused):
	for n in results:
		r[n] = abs(r[a[n]])


func _square_root(r, results, a, _unused):
	for n in results:
		r[n] = sqrt(r[a[n]])


func _exponential(r, results, a, _unused):
	for n in results:
		r[n] = exp(r[a[n]])


func _logarithm(r, results, a, _unused):
	for n in results:
		r[n] = log(r[a[n]])


func _hyperbolic_tangent(r, results, a, _unused):
	for n in results:
		r[n] = tanh(r[a[n]])


func _sine(r, results, a, _unused):
	for n in results:
		r[n] = sin(r[a[n]])


func _cosine(r, results, a, _unused):
	for n in results:
		r[n] = cos(r[a[n]])


func _arctangent(r, results, a, _unused):
	for n in results:
		r[n] = atan(r[a[n]])


func _weighted_sums(r, results, a, b):
	for n in results:
		var weights = b[n]
		var sum = 0.0
		var place = 0
		for source in a[n]:
			sum += r[source] * weights[place]
			place += 1
		r[n] = sum


func _large_matrix(r, _results, matrix, _unused):
	matrix.multiply(r)


func _delay(r, results, source, first_and_length):
	var delayed = _state["delayed"]
	var oldest = first_and_length[0] + _state["frame"] % first_and_length[1]
	r[results[0]] = delayed[oldest]
	delayed[oldest] = r[source]


func _trees(r, results, roots, nodes):
	var sources = nodes[0]
	var below = nodes[1]
	var above = nodes[2]
	var thresholds = nodes[3]
	var leaves = nodes[4]
	for n in results:
		r[n] = 0.0
	for root in roots:
		var node = root
		while node >= 0:
			node = below[node] if r[sources[node]] <= thresholds[node] else above[node]
		var place = (-1 - node) * results.size()
		for n in results:
			r[n] += leaves[place]
			place += 1
