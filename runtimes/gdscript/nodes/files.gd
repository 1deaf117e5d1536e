## Reads and writes files for the nodes, since Godot 3 and 4 share no way to do so.


## Returns a file's text, or null if it cannot be read.
static func read_text(path: String) -> Variant:
	var file := FileAccess.open(path, FileAccess.READ)
	if file == null:
		return null
	return file.get_as_text()


## Returns whether a file exists.
static func exists(path: String) -> bool:
	return FileAccess.file_exists(path)


## Makes a file and its folder. Returns the open file, or null if it cannot be made.
static func create(path: String) -> FileAccess:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	return FileAccess.open(path, FileAccess.WRITE)


## Hands text to the operating system, and returns whether that worked.
static func append(file: FileAccess, text: String) -> bool:
	file.store_string(text)
	file.flush()
	return file.get_error() == OK
