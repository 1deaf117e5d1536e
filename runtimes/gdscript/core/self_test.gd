## Plays the trace in a model's file, to find out whether this engine gives the right answers.

const Detector = preload("detector.gd")
const ModelFile = preload("model_file.gd")

const PASS_MESSAGE = "The self-test of %s passed. This engine gives the workbench's answers."
const FAIL_MESSAGE = (
	"The self-test of %s failed. At %s s this engine gives %.4f, and the workbench gives %.4f."
)


## Takes the text of detector.json. Returns "passed", and a "message" that gives the result or says
## why the file was refused.
static func run(text: String) -> Dictionary:
	var file = ModelFile.read(text)
	if file.has("error"):
		return {"passed": false, "message": file["error"]}
	var detector = Detector.new(file)
	var trace = file["self_test"]
	for moment in trace["moments"]:
		for n in moment["given"].size():
			var x = moment["given"][n]
			if x.size() == 1:
				detector.set_channel(trace["names"][n], x[0])
			elif x.size() == 7:
				detector.set_part(trace["names"][n], x[0], x[1], x[2], x[3], x[4], x[5], x[6])
		detector.advance(moment["time"])
		var found = []
		for value in detector.values:
			found.append(detector.probability_of("user", value))
		found.append(detector.average())
		for n in moment["answers"].size():
			if not abs(found[n] - moment["answers"][n]) <= trace["tolerance"]:
				var details = [file["model"], moment["time"], found[n], moment["answers"][n]]
				return {"passed": false, "message": FAIL_MESSAGE % details}
	return {"passed": true, "message": PASS_MESSAGE % file["model"]}
