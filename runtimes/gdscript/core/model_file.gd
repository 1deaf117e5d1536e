## Reads detector.json, and refuses a file that is damaged or newer than this runtime.

const Versions = preload("versions.gd")

const FORMAT = "body language detector"
const VERSION = 1
const LARGEST_TERM = 10000.0
const PLACE_WEIGHTS = 7
const DEEPEST = 16
const BYTE_ORDER_MARK = 0xFEFF
const DAMAGED = "The detector's file is damaged, or has been edited. Export it again."
const OTHER_FILE = "This is not a detector's file. Give the detector.json of an export."
const NEWER = (
	"The %s's file has version %d, which is newer than this runtime's %d. "
	+ "Export the whole package again."
)


## Returns what the text of detector.json holds. If it is refused, the only key is "error".
static func read(text: String) -> Dictionary:
	var file = parsed(text)
	if file == null:
		return {"error": DAMAGED}
	if not (file is Dictionary and str(file.get("format")) == FORMAT):
		return {"error": OTHER_FILE}
	if file.get("version") is float and file["version"] > VERSION:
		return {"error": NEWER % ["detector", file["version"], VERSION]}
	var expected = file.get("checksum")
	file.erase("checksum")
	var found = _checksum(file, 0)
	if not (expected is float and abs(found - expected) <= 1e-6 + 1e-12 * abs(found)):
		return {"error": DAMAGED}
	return file


## Returns the value in JSON to which an editor may have added a byte order mark, or else null.
static func parsed(text: String):
	return Versions.parsed_json(text.trim_prefix(char(BYTE_ORDER_MARK)))


# Returns a weighted sum of all that a JSON value holds.
static func _checksum(value, depth: int) -> float:
	var sum = 0.0
	if value == null or depth > DEEPEST:
		return NAN
	if value is String:
		for byte in Versions.utf8(value):
			if byte < 128:
				sum += byte
	elif value is Array:
		var place = 0
		for item in value:
			# Nearly all items are numbers, and a call for each would make loading slow.
			if item is float and abs(item) <= LARGEST_TERM:
				sum += (1 + place % PLACE_WEIGHTS) * item
			else:
				sum += (1 + place % PLACE_WEIGHTS) * _checksum(item, depth + 1)
			place += 1
	elif value is Dictionary:
		for key in value:
			sum += _checksum(key, depth) + _checksum(value[key], depth + 1)
	else:
		sum = Versions.limited(float(value), -LARGEST_TERM, LARGEST_TERM)
	return sum
