extends SceneTree
## Times the GDScript runtime: godot3-server -s benchmarks/drivers/frame.gd MODEL.json SCRIPT
##
## The script has the part, channel and advance lines of tests/runtimes/scripts.py. The last line
## printed is the microseconds for an advance, with its set calls and one probability. It is the
## median over the turns, each of which plays the whole script. Run it in a scratch folder, because
## Godot writes its logs there.

const Detector = preload("../../runtimes/gdscript/core/detector.gd")

const TURNS = 15


func _initialize():
	quit(1)
	var arguments = OS.get_cmdline_args()
	var detector = Detector.from_json(_read(arguments[-2]))
	var moments = _moments_in(_read(arguments[-1]))
	if detector.error or not moments:
		printerr("Give a model's file, and a script that has an advance.")
		return
	var times = []
	for _turn in TURNS:
		detector.reset()
		var start = OS.get_ticks_usec()
		_play(detector, moments)
		times.append(float(OS.get_ticks_usec() - start) / moments.size())
	times.sort()
	print("%.1f" % times[TURNS / 2])
	quit(0)


func _play(detector, moments):
	for moment in moments:
		for x in moment.part:
			detector.set_part(x[0], x[1], x[2], x[3], x[4], x[5], x[6], x[7])
		for x in moment.channel:
			detector.set_channel(x[0], x[1])
		detector.advance(moment.time)
		detector.probability("user")


func _moments_in(script):
	var moments = []
	var moment = {"part": [], "channel": []}
	for line in script.split("\n", false):
		var words = Array(line.split("\t"))
		var command = words.pop_front()
		if command == "advance":
			moment["time"] = parse_json(words[0])
			moments.append(moment)
			moment = {"part": [], "channel": []}
			continue
		for n in range(1, words.size()):
			words[n] = NAN if words[n] == "nan" else parse_json(words[n])
		moment[command].append(words)
	return moments


func _read(path):
	var file = File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else ""
