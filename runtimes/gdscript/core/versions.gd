## The few calls that differ between Godot 3 and Godot 4.
##
## The values here have no types, because each version would refuse the other's calls on a typed
## value. Everything else in core/ and logic/ keeps to what the two versions share.


## Returns the value that a JSON text holds, or null if the text is not JSON.
static func parsed_json(text: String):
	if _is_godot_3():
		var parsed = _singleton("JSON").parse(text)
		return parsed.result if parsed.error == OK else null
	var parser = ClassDB.call("instantiate", "JSON")
	return parser.data if parser.parse(text) == OK else null


## Returns a value, kept between two limits. Godot 3's clamp, min and max round to 32 bits.
static func limited(value: float, lowest: float, highest: float) -> float:
	if value < lowest:
		return lowest
	return highest if value > highest else value


## Returns the UTF-8 bytes of a text.
static func utf8(text):
	return text.to_utf8() if _is_godot_3() else text.to_utf8_buffer()


## Connects a signal of [param source] to the method of [param target] that has this name.
static func listen(source, signal_name: String, target, method: String) -> void:
	if _is_godot_3():
		source.connect(signal_name, target, method)
	else:
		source.connect(signal_name, target.get(method))


## Returns a script from the folder of [param neighbour]. A static function gets its own script in
## this way, because Godot 3 lets a script neither preload itself nor call its own new.
static func script_beside(neighbour, file_name: String):
	return load(neighbour.resource_path.get_base_dir() + "/" + file_name)


## Returns the rotation of a basis, as a quaternion.
static func quaternion_of(basis):
	return basis.get_rotation_quat() if _is_godot_3() else basis.get_rotation_quaternion()


## Returns the local date and time, with keys from "year" to "second".
static func date_and_time() -> Dictionary:
	if _is_godot_3():
		return _singleton("OS").get_datetime()
	return _singleton("Time").get_datetime_dict_from_system()


static func _is_godot_3() -> bool:
	return not ClassDB.class_exists("RefCounted")


static func _singleton(title: String):
	return Engine.get_singleton(title)
