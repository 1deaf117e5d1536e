extends SceneTree
## Plays a script of tests/runtimes/scripts.py on the GDScript runtime, in Godot 3.

const Detector = preload("../../../runtimes/gdscript/core/detector.gd")
const LiveLink = preload("../../../runtimes/gdscript/core/live_link.gd")
const Policy = preload("../../../runtimes/gdscript/core/policy.gd")
const Recorder = preload("../../../runtimes/gdscript/core/recorder.gd")
const SelfTest = preload("../../../runtimes/gdscript/core/self_test.gd")

var _output = File.new()
var _recording = File.new()
var _subject


class FixedRandom:
	var number = 0.0

	func randf():
		return number


func _initialize():
	quit()
	var arguments = OS.get_cmdline_args()
	_output.open(arguments[-1], File.WRITE)
	for line in _read(arguments[-2]).split("\n", false):
		var words = Array(line.split("\t"))
		call("_do_" + words.pop_front().replace("-", "_"), words)
	_output.close()


func _read(path):
	var file = File.new()
	file.open(path, File.READ)
	return file.get_buffer(file.get_len()).get_string_from_utf8() if file.get_len() else ""


func _write(words):
	var texts = PoolStringArray()
	for word in words:
		texts.append("%.12f" % word if word is float else str(word))
	_output.store_line(texts.join("\t"))


func _number(word):
	# Godot 3's float rounds a text's number to 32 bits.
	return NAN if word == "nan" else parse_json(word)


func _adopt(subject):
	if subject.error:
		_on_refusal(subject.error)
		return
	_subject = subject
	if subject.has_method("send_answers_to"):
		subject.send_answers_to(self)
	else:
		subject.connect("refused", self, "_on_refusal")


func _do_detector(words):
	_adopt(Detector.from_json(_read(words[0])))


func _do_recorder(words):
	var metadata = {}
	for n in range(2, words.size(), 2):
		metadata[words[n]] = words[n + 1]
	_recording.open(words[0], File.WRITE)
	_adopt(Recorder.new(words[1], metadata))
	_subject.connect("text_ready", self, "_on_text")


func _do_link(words):
	var detector = Detector.from_json(_read(words[2])) if words.size() > 2 else null
	_adopt(LiveLink.new(words[0], detector))
	_subject.participant = words[1]
	_subject.connect("packet_ready", self, "_on_packet")


func _do_policy(words):
	var policy = Policy.from_json(_read(words[0]))
	policy.connect("behaviour_changed", self, "_on_behaviour")
	_adopt(policy)


func _do_echo(_words):
	_subject.connect("trigger_fired", self, "_on_trigger_to_echo")


func _on_trigger_to_echo(actor, name, _time):
	_subject.set_event(actor, name)


func _do_part(words):
	for n in range(1, 8):
		words[n] = _number(words[n])
	_subject.callv("set_part", words)


func _do_channel(words):
	_subject.set_channel(words[0], _number(words[1]))


func _do_text(words):
	_subject.set_text(words[0], words[1])


func _do_event(words):
	_subject.set_event(words[0], words[1])


func _do_advance(words):
	_subject.advance(_number(words[0]))


func _do_recentre(words):
	_subject.recentre(words[0])


func _do_forget(words):
	_subject.forget(words[0])


func _do_reset(_words):
	_subject.reset()


func _do_forget_after(words):
	_subject.forget_after = _number(words[0])


func _do_flush(_words):
	_subject.flush()


func _do_receive(words):
	var packet = PoolByteArray()
	for n in range(0, words[0].length(), 2):
		packet.append(("0x" + words[0].substr(n, 2)).hex_to_int())
	_subject.receive(packet)


func _do_situation(words):
	_subject.set_situation(words[0], words[1])


func _do_random(words):
	_subject.random = FixedRandom.new()
	_subject.random.number = _number(words[0])


func _do_ask(words):
	var rules = [_subject.score(words[0], words[1]), int(_subject.is_on(words[0], words[1]))]
	_write(["ask", _subject.probability(words[0]), _subject.value(words[0])] + rules)


func _do_self_test(words):
	var result = SelfTest.run(_read(words[0]))
	_write(["self-test", int(result.passed), result.message])


func _do_size(words):
	var file = File.new()
	file.open(words[0], File.READ)
	_write(["size", file.get_len()])


func _on_reading(one):
	_write(["reading", one.actor, one.time, one.probability, one.value, one.average])


func _on_value(actor, value, time):
	_write(["value", actor, time, value])


func _on_gesture(actor, name, probability, time):
	_write(["gesture", actor, time, name, probability])


func _on_level(actor, level, time):
	_write(["level", actor, time, level])


func _on_score(actor, name, points, time):
	_write(["score", actor, time, name, points])


func _on_trigger(actor, name, time):
	_write(["trigger", actor, time, name])


func _on_release(actor, name, time):
	_write(["release", actor, time, name])


func _on_gaze(gaze):
	var angles = [gaze.eye_yaw, gaze.eye_pitch, gaze.head_yaw, gaze.head_pitch, gaze.body_yaw]
	_write(["gaze", gaze.target, gaze.time, gaze.reason] + angles)


func _on_behaviour(name, choice, clip):
	_write(["behaviour", name, choice, clip])


func _on_refusal(message):
	_write(["error", message])


func _on_packet(packet):
	_write(["sent", packet.hex_encode()])


func _on_text(text):
	_recording.store_string(text)
	# Godot 3.2 has no flush, but seeking hands the text to the operating system.
	_recording.seek_end()
