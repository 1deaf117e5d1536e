"""A fitted audience model, and its file. It is plain JSON, so a stranger's runs no code."""

import json
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any

import numpy as np

from workbench.characters.audience.attributes import ATTRIBUTES, MIDDLE
from workbench.characters.audience.codes import CODES, FOLDER, name_of, posture_named
from workbench.errors import InputError
from workbench.formats.files import PathLike, check_place, read_bytes
from workbench.formats.outputs import write_output

MOST_POSTURES, MOST_BYTES = 600, 5_000_000
_FORMAT, _SIZE = 1, 1 + len(ATTRIBUTES)
_LEAST_TURN = 20
_LONGEST_EVENT = 10


@dataclass(frozen=True, eq=False)
class AudienceModel:
    """Every row of weights has an intercept, and then a weight for each attribute less 5.

    `postures` [postures, 4] each have a category, a count of samples, and a row of `transitions`.
    `choosing` has weights for each category, and `gazing` for each head code and gaze. `reacting`
    goes on with an event's seconds and its direction's size in right angles.
    """

    postures: np.ndarray
    categories: np.ndarray
    counts: np.ndarray
    transitions: np.ndarray
    choosing: np.ndarray
    gazing: np.ndarray
    reacting: np.ndarray
    simulated: bool

    @classmethod
    def read(cls, path: PathLike) -> "AudienceModel":
        return cls.parse(read_bytes(path, MOST_BYTES), Path(path).name)

    @classmethod
    def parse(cls, data: bytes, name: str) -> "AudienceModel":
        try:
            saved = json.loads(data)
            if saved["audience_format"] > _FORMAT:
                raise ValueError("it is from a newer workbench, so upgrade")
            postures = np.array([posture_named(text) for text in saved["postures"]])
            count, kinds = len(postures), len(saved["choosing"])
            shapes = {
                "categories": (count,),
                "counts": (count,),
                "transitions": (count, count),
                "choosing": (kinds, _SIZE),
                "gazing": (len(CODES["head"]), len(CODES["gaze"]), _SIZE),
                "reacting": (_SIZE + 2,),
            }
            arrays: dict[str, Any] = {key: np.array(saved[key], float) for key in shapes}
            for key, array in arrays.items():
                if array.shape != shapes[key] or not (np.abs(array) < 1e9).all():
                    raise ValueError(f"its {key} have the wrong shape, or are not numbers")
            if not kinds or set(arrays["categories"]) != set(range(kinds)):
                raise ValueError("a category has no posture, or a posture no category")
            if arrays["counts"].min() <= 0 or arrays["transitions"].min() < 0:
                raise ValueError("a count is below what it can be")
        except KeyError as error:
            raise InputError(f"{name} is not an audience model: it has no {error}.") from None
        except (ValueError, TypeError, RecursionError, OverflowError) as error:
            raise InputError(f"{name} is not a usable audience model: {error}") from None
        arrays["categories"] = arrays["categories"].astype(int)
        return cls(postures, **arrays, simulated=saved.get("simulated") is True)

    def save(self, path: PathLike) -> None:
        check_place(path, [".json"])
        saved = {"audience_format": _FORMAT, "simulated": self.simulated, "attributes": ATTRIBUTES}
        saved |= {
            k: v.round(4).tolist()
            for k, v in vars(self).items()
            if k in self.__annotations__ and k != "simulated"
        }
        saved["postures"] = [name_of(posture) for posture in self.postures]
        lines = (f"{json.dumps(key)}: {json.dumps(value)}" for key, value in saved.items())
        write_output(Path(path), ("{\n" + ",\n".join(lines) + "\n}\n").encode())

    def category_of(self, attributes: np.ndarray) -> np.ndarray:
        return np.asarray((with_intercept(attributes) @ self.choosing.T).argmax(axis=1))

    def next_postures(
        self, now: np.ndarray | None, wanted: np.ndarray, chances: np.ndarray
    ) -> np.ndarray:
        """By the transitions while the `wanted` category stays, and else by frequency within it."""
        rows = self._entering[wanted]
        if now is not None:
            rows = np.where((self.categories[now] == wanted)[:, None], self._staying[now], rows)
        return drawn(rows, chances)

    def gaze_chances(self, heads: np.ndarray, attributes: np.ndarray) -> np.ndarray:
        scores = np.einsum("mgk,mk->mg", self.gazing[heads], with_intercept(attributes))
        return np.asarray(np.exp(scores - scores.max(axis=1, keepdims=True)))

    def reacts(self, attributes: np.ndarray, seconds: Any, degrees: Any) -> np.ndarray:
        return np.asarray(
            with_intercept(event_rows(attributes, seconds, degrees), 0) @ self.reacting >= 0
        )

    @cached_property
    def _entering(self) -> np.ndarray:
        return np.asarray(self.counts * (self.categories == np.arange(len(self.choosing))[:, None]))

    @cached_property
    def _staying(self) -> np.ndarray:
        rows = self.transitions * (self.categories == self.categories[:, None])
        return np.where(rows.any(axis=1, keepdims=True), rows, self._entering[self.categories])


@cache
def usual_model() -> AudienceModel:
    """Fitted on the simulated corpus."""
    return AudienceModel.read(FOLDER / "model.json")


def head_turn(degrees: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For an event so many degrees from straight ahead: how far the head turns, and the seconds."""
    turns = np.abs(degrees) >= _LEAST_TURN
    return turns * 0.517 * degrees, turns * 0.013 * np.abs(degrees)


def with_intercept(rows: np.ndarray, less: float = MIDDLE) -> np.ndarray:
    return np.column_stack([np.ones(len(rows)), rows - less])


def event_rows(attributes: np.ndarray, seconds: Any, degrees: Any) -> np.ndarray:
    own = np.broadcast_arrays(
        np.minimum(seconds, _LONGEST_EVENT), np.abs(degrees) / 90, attributes[:, 0]
    )
    return np.column_stack([attributes - MIDDLE, *own[:2]])


def drawn(weights: np.ndarray, chances: np.ndarray) -> np.ndarray:
    """A place in each row, in proportion to its weights. `chances` are from 0 up to 1."""
    sums = weights.cumsum(axis=1)
    return np.asarray((sums <= chances[:, None] * sums[:, -1:]).sum(axis=1))
