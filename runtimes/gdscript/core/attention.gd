## Chooses whom the character looks at, one model frame after another. "" stands for nobody.
##
## A style is the one that was tuned on the Crowd page, as a detector's gaze_style describes.

const IDLE = "idle"
const ATTENDING = "attending"
const SHARING = "sharing"
const GLANCING = "glancing"
const ENGAGED = 0.5
const SMOOTHING_SECONDS = 0.2
## An untracked person keeps their score for this long.
const DROPOUT_SECONDS = 0.5
## After this long, an untracked person counts as a newcomer.
const FORGET_SECONDS = 5.0
const NEWCOMER_SECONDS = 2.0
const GLANCE_GAP_SECONDS = 12.0
const BOREDOM_SECONDS = 2.5
## This share of the dwell is waived when the target loses interest and another is engaged.
const DWELL_WAIVED = 0.7
const SHARING_SCORE = 0.8
const SLACK = 1e-6

## The person to look at, after the latest step.
var looked_at = ""
## Why the character looks at them.
var reason = IDLE

var _target = ""
var _target_reason = ATTENDING
var _newcomer = ""
var _time = -INF
var _since = -INF
var _interested = -INF
var _glanced = -INF
var _scores = {}
var _seen = {}
var _looked = {}
var _arrivals = {}


## Takes the engagement scores of the people who are tracked, by name.
func step(time: float, scores: Dictionary, style: Dictionary) -> void:
	if style["plain"]:
		looked_at = _highest(scores)
		reason = IDLE if looked_at == "" else ATTENDING
		return
	_update_scores(time, scores)
	if not _scores.has(_newcomer) or time - _glanced >= style["glance"] - SLACK:
		_newcomer = ""
		_choose_target(time, style)
		_glance_at_newcomer(time, style)
	if _newcomer != "":
		looked_at = _newcomer
		reason = GLANCING
	else:
		looked_at = _target
		reason = IDLE if _target == "" else _target_reason


# Smooths the scores, notes who has arrived, and drops people who are no longer tracked.
func _update_scores(time: float, scores: Dictionary) -> void:
	var weight = 1.0 - exp((_time - time) / SMOOTHING_SECONDS)
	for name in scores:
		if not _seen.has(name) and _time > -INF:
			_arrivals[name] = time
		var before = _scores.get(name, scores[name])
		_scores[name] = before + weight * (scores[name] - before)
		_seen[name] = time
	for name in _seen.keys():
		if time - _seen[name] > DROPOUT_SECONDS:
			_scores.erase(name)
		if time - _seen[name] > FORGET_SECONDS:
			_seen.erase(name)
			_looked.erase(name)
	_time = time


func _choose_target(time: float, style: Dictionary) -> void:
	var best = _highest(_scores)
	var best_score = _scores.get(best, -INF)
	var candidate = best if best_score >= style["interest"] else ""
	if not _scores.has(_target):
		_set_target(candidate, time, ATTENDING)
		return
	var current = _scores[_target]
	_looked[_target] = time
	if current >= style["interest"] / 2.0:
		_interested = time
	var held = time - _since
	var is_abandoned = current < style["interest"] and candidate != "" and best_score >= ENGAGED
	if held < style["dwell"] * (1.0 - DWELL_WAIVED if is_abandoned else 1.0) - SLACK:
		return
	var is_overtaken = candidate != "" and best_score > current + style["margin"]
	if is_overtaken or time - _interested >= BOREDOM_SECONDS:
		_set_target(candidate, time, ATTENDING)
	elif style["share"] > 0.0 and held >= style["share"]:
		_set_target(_longest_waiting(), time, SHARING)


# Returns the other engaged person who was looked at longest ago, or else the target.
func _longest_waiting() -> String:
	var found = _target
	var earliest = INF
	for name in _scores:
		var looked = _looked.get(name, -INF)
		if _scores[name] >= SHARING_SCORE and name != _target and looked < earliest:
			found = name
			earliest = looked
	return found


func _set_target(target: String, time: float, target_reason: String) -> void:
	if target != _target:
		_target = target
		_target_reason = target_reason
		_since = time
		_interested = time


# While the character attends to someone, it glances only at a newcomer who is engaged too.
func _glance_at_newcomer(time: float, style: Dictionary) -> void:
	var is_busy = _scores.get(_target, -INF) >= style["interest"]
	var is_settled = _target == "" or time - _since >= style["dwell"]
	var may_glance = style["glance"] > 0.0 and is_settled and time - _glanced >= GLANCE_GAP_SECONDS
	for name in _arrivals.keys():
		if not _scores.has(name) or name == _target:
			_arrivals.erase(name)
		elif may_glance and _newcomer == "":
			if _scores[name] < ENGAGED and (is_busy or time - _arrivals[name] > NEWCOMER_SECONDS):
				continue
			_newcomer = name
			_glanced = time
			_arrivals.erase(name)


# Returns the first name with the highest score, or "".
static func _highest(scores: Dictionary) -> String:
	var found = ""
	var best = -INF
	for name in scores:
		if scores[name] > best:
			found = name
			best = scores[name]
	return found
