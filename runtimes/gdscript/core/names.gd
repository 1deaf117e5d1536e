## The rules for the names of actors, parts and channels, which are the workbench's own.

const CHARACTER = "character"
const EVENT_PREFIX = "event:"
const LONGEST_NAME = 64
const BUTTONS = ["trigger", "grip"]
const OTHER_SPACES = "\t\n\v\f\r\u0085\u00a0\u2028\u2029\u3000"


## Returns the actor and the name in a key such as "user.head", or nothing if it is not a key.
## The name is on one line, and has no dot.
static func split_key(key: String) -> Array:
	var dot = key.find(".")
	var name = one_line(key.substr(dot + 1).replace(".", "_")).left(LONGEST_NAME).strip_edges()
	if dot < 1 or name == "":
		return []
	return [key.left(dot), name]


## Returns a text with single spaces between its words, and none at its ends.
static func one_line(text: String) -> String:
	for space in OTHER_SPACES:
		text = text.replace(space, " ")
	return joined(text.split(" ", false), " ")


## Returns some texts as one, with [param separator] between them.
static func joined(texts, separator: String) -> String:
	var whole = ""
	for text in texts:
		whole += separator + text
	return whole.trim_prefix(separator)


## Returns whether the game's channel [param given] supplies the model's channel [param name].
## Case is ignored, and any trigger but the left and the right one supplies "trigger". So for grips.
static func supplies_channel(given: String, name: String) -> bool:
	given = given.to_lower()
	if given == name.to_lower():
		return true
	var is_sided = given == "left_" + name or given == "right_" + name
	var is_number = not ("=" in given or EVENT_PREFIX in given)
	return name in BUTTONS and name in given and is_number and not is_sided


## Returns whether two names, such as "looked_at=door" and "looked_at=menu", are of one channel.
static func shares_text_channel(given: String, name: String) -> bool:
	return "=" in name and given.begins_with(name.left(name.find("=") + 1))
