extends "pose_receiver.gd"
## Writes a game's poses, channels and events as a table that the workbench imports as it is.
##
## It hands its text on twice a second, so that a crash loses little.

## Gives text to add to the end of a .csv file.
signal text_ready(text)

const Moment = preload("moment.gd")

const HEADER = "time,actor,name,value,px,py,pz,qx,qy,qz,qw\n"
const CELLS = 11
const FLUSH_SECONDS = 0.5

var _moment = Moment.new()
var _text = HEADER
var _flushed = -INF
var _text_cells = {}


## Takes the name of the game's axes, and metadata such as the "participant" and the "stage".
func _init(axes: String, metadata: Dictionary = {}) -> void:
	_add_row(["", "", "body language recording", "1"])
	_add_row(["", "", "axes", _text_cell(axes)])
	for name in metadata:
		if str(metadata[name]) != "":
			_add_row(["", "", _text_cell(str(name)), _text_cell(str(metadata[name]))])


func set_channel(key: String, number: float) -> void:
	var names = _split(key)
	if names:
		_moment.set_channel(names[0], names[1], number)


func recentre(actor: String) -> void:
	set_event(actor, "recentred")


func advance(time: float) -> void:
	var actors = _moment.end(time) if _accepts_time(time) else null
	if actors == null:
		return
	var time_cell = _number_cell(_moment.time)
	var is_anything_tracked = false
	for actor in actors:
		for name in actors[actor]:
			var cells = [time_cell, _text_cell(actor), _text_cell(name)]
			if actors[actor][name].size() > 1:
				cells.append("")
			for number in actors[actor][name]:
				cells.append(_number_cell(number))
			_add_row(cells)
			is_anything_tracked = true
	if not is_anything_tracked:
		_add_row([time_cell])
	if _moment.time - _flushed >= FLUSH_SECONDS:
		flush()


## Hands on all the text that is still held. Call this when the recording ends.
func flush() -> void:
	var text = _text
	_text = ""
	_flushed = _moment.time
	if text != "":
		emit_signal("text_ready", text)


func _take_part(key: String, pose: Array) -> void:
	var names = _split(key)
	if names:
		_moment.set_part(names[0], names[1], pose)


func _add_row(cells: Array) -> void:
	_text += Names.joined(cells, ",") + ",".repeat(CELLS - cells.size()) + "\n"


static func _number_cell(number: float) -> String:
	var cell = ("%.6f" % number).rstrip("0").trim_suffix(".")
	return "0" if cell == "-0" else cell


# Returns a text on one line, in a form that no spreadsheet runs as a formula.
func _text_cell(text: String) -> String:
	if not _text_cells.has(text):
		if _text_cells.size() >= MOST_KEYS_CACHED:
			_text_cells.clear()
		var cell = Names.one_line(text)
		if cell.left(1) in ["=", "+", "-", "@"]:
			cell = "'" + cell
		if '"' in cell or "," in cell:
			cell = '"' + cell.replace('"', '""') + '"'
		_text_cells[text] = cell
	return _text_cells[text]
