"""Triggers and scores, which are the rules that turn a model's answers into a game's events."""

import math
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from numbers import Real
from typing import Any

from workbench.errors import InputError, checked_name, not_found, number_text, range_text
from workbench.labels.attitude import EVENT, STATE

MAX_RULES, MAX_SECONDS, _MOST_POINTS = 32, 600, 1_000_000
_DEFAULT_RELEASE = 0.6


@dataclass(frozen=True)
class Score:
    """Points, such as trust, that build up while the model gives one answer.

    The points stay between 0 and `most`. They do not change while the person's head is not tracked.

    Attributes:
        name: The score's name. A `Trigger` can use this name as its `when`.
        when: The value of the attitude that earns points.
        gain: The points gained each second while the model's answer is `when`. If `when` is an
            event, these points are gained at each event.
        loss: The points lost each second at other times.
        most: The highest possible score.
        start: The points with which each person starts.

    Example:
        Score("trust", "high", gain=1, loss=0.5, most=100)
    """

    name: str
    when: str
    gain: float = 1.0
    loss: float = 0.5
    most: float = 100.0
    start: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name("score", self.name))
        for field in ("gain", "loss", "most"):
            _check_number(self, field, 0, _MOST_POINTS)
        _check_number(self, "start", 0, self.most)


@dataclass(frozen=True)
class Trigger:
    """A signal to the game that a detected value has lasted long enough, or a `Score` is high.

    A trigger has a level, and fires when that level rises to `reaches`. The level is the share of
    recent time in which the model gave the answer named in `when`. For example,
    `Trigger("opens_up", "high", 0.8, seconds=5)` fires once the answer has been `high` for 80% of
    the last 5 seconds. If `when` names a `Score`, the level is that score's points. After firing,
    the trigger stays on until its level falls to `release`. It then turns off (is released).

    If `when` is an event such as a nod, the level is the number of recent nods, and `seconds` says
    how far back to count. By default, such a trigger fires at every nod. With `reaches=2`, it fires
    at a double nod. After firing, it restarts its count, and turns off on the next frame.

    Attributes:
        name: The trigger's name, which is sent to the game.
        when: A value of the attitude, or the name of a `Score`.
        reaches: The level at which the trigger fires. This is a share from 0 to 1, a score's
            points, or a number of events.
        seconds: How many seconds of the model's latest answers are used to compute the level.
        release: The level at which the trigger turns off. The default is 60% of `reaches`.
        cooldown: How many seconds the trigger must wait after firing before it can fire again.

    Example:
        Trigger("opens_up", "high", 0.8, seconds=5, release=0.5, cooldown=10)
    """

    name: str
    when: str
    reaches: float = 0.8
    seconds: float = 5.0
    release: float | None = None
    cooldown: float = 0.0

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", checked_name("trigger", self.name))
        _check_number(self, "reaches", 1e-6, _MOST_POINTS)
        _check_number(self, "seconds", 0.01, MAX_SECONDS, "seconds")
        _check_number(self, "cooldown", 0, 86_400, "seconds")
        if self.release is None:
            object.__setattr__(self, "release", round(_DEFAULT_RELEASE * self.reaches, 9))
        _check_number(self, "release", 0, _MOST_POINTS)
        if float(self.release or 0) >= self.reaches:
            raise InputError(f"{self.name} must reset at a lower value than it fires at.")


Rule = Trigger | Score
_KINDS: dict[str, Any] = {"trigger": Trigger, "score": Score}


def counted_values(values: Sequence[str], kind: str) -> Sequence[str]:
    """Return the values that rules count as events, instead of measuring how long they last."""
    return values[1:] if kind == EVENT else ()


def checked_rules(
    rules: Iterable[Rule] | Rule, values: Sequence[str], kind: str = STATE
) -> tuple[Rule, ...]:
    """Return `rules` as a tuple, after checking them against one another and these `values`."""
    rules = tuple(rules) if isinstance(rules, Iterable) else (rules,)
    if not all(isinstance(rule, Rule) for rule in rules):
        raise InputError(f"Give a list of Trigger and Score (found {rules!r:.60}).")
    if len(rules) > MAX_RULES:
        raise InputError(f"There are {len(rules)} triggers and scores. The limit is {MAX_RULES}.")
    scores = {rule.name: rule for rule in rules if isinstance(rule, Score)}
    for place, rule in enumerate(rules):
        if any(rule.name == other.name for other in rules[:place]):
            raise InputError(f"Two triggers or scores are called {rule.name}. Rename one.")
        if isinstance(rule, Score) and rule.name in values:
            raise InputError(f"{rule.name} is one of the values. Give the score another name.")
        known = [*values, *scores] if isinstance(rule, Trigger) else values
        if rule.when not in known:
            raise not_found(f"value or score for {rule.name} to follow", rule.when, known)
        if isinstance(rule, Trigger) and rule.when not in counted_values(values, kind):
            most = 1 if rule.when in values else scores[rule.when].most
            if rule.reaches > most:
                limit = "a share of the time is at most 1 (100%)"
                why = limit if rule.when in values else f"{rule.when} stops at {number_text(most)}"
                raise InputError(f"{rule.name} could never fire: {why}.")
    return rules


def rules_to_json(rules: Iterable[Rule]) -> list[dict[str, Any]]:
    """Convert rules to dicts for JSON, each with a `kind` of "trigger" or "score"."""
    return [{"kind": type(rule).__name__.lower(), **asdict(rule)} for rule in rules]


def rules_from_json(descriptions: Iterable[Mapping[str, Any]]) -> tuple[Rule, ...]:
    """Convert the dicts that `rules_to_json` gives back to rules."""
    try:
        return tuple(
            _KINDS[one["kind"]](**{key: value for key, value in one.items() if key != "kind"})
            for one in descriptions
        )
    except (KeyError, TypeError) as error:
        raise InputError(f"The triggers could not be read ({error}).") from error


def in_words(rule: Rule, values: Sequence[str], kind: str = STATE) -> str:
    """Return a phrase that says what a rule does, for the model card."""
    is_counted = rule.when in counted_values(values, kind)
    if isinstance(rule, Score):
        when = f"at each {rule.when}" if is_counted else f"a second while {rule.when}"
        return (
            f"starts at {number_text(rule.start)}, gains {number_text(rule.gain)} {when} and "
            f"otherwise loses {number_text(rule.loss)} a second, between 0 and "
            f"{number_text(rule.most)}"
        )
    rest = f", and at most every {number_text(rule.cooldown)} s" if rule.cooldown else ""
    if is_counted and rule.reaches <= 1:
        return f"fires at each {rule.when}{rest}"
    if is_counted:
        return (
            f"fires at {math.ceil(rule.reaches)} of {rule.when} within {number_text(rule.seconds)} "
            f"s{rest}"
        )
    if rule.when not in values:
        return (
            f"fires when {rule.when} reaches {number_text(rule.reaches)}, lets go at "
            f"{number_text(rule.release or 0)}{rest}"
        )
    return (
        f"fires when {rule.when} for {rule.reaches:.0%} of the last {number_text(rule.seconds)} s, "
        f"lets go at {rule.release:.0%}{rest}"
    )


def _check_number(rule: Rule, field: str, least: float, most: float, unit: str = "") -> None:
    """Check that a rule's `field` is within a range, and store it as a float."""
    value = getattr(rule, field)
    if not isinstance(value, Real) or not least <= float(value) <= most:
        limits = range_text(least, most, unit)
        if 0 < least < 0.01:
            limits = f"above 0, up to {number_text(most)}"
        raise InputError(f"{rule.name}: {field} must be a number {limits} (found {value!r}).")
    object.__setattr__(rule, field, float(value))
