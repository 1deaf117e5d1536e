## Does in Godot 3 what the add-on's nodes/files.gd does in Godot 4.


static func read_text(path):
	var file = File.new()
	return file.get_as_text() if file.open(path, File.READ) == OK else null


static func exists(path):
	return File.new().file_exists(path)


static func create(path):
	Directory.new().make_dir_recursive(path.get_base_dir())
	var file = File.new()
	return file if file.open(path, File.WRITE) == OK else null


static func append(file, text):
	file.store_string(text)
	# Godot 3.2 has no flush, but seeking hands the text to the operating system.
	file.seek_end()
	return file.get_error() == OK
