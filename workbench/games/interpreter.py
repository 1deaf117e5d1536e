"""Runs a model file's program in NumPy, so that an export can be checked before it is written."""

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np

from workbench.features.tracing import FUNCTIONS

_Step = Callable[[np.ndarray], np.ndarray]


@np.errstate(all="ignore")
def run_program(program: Mapping[str, Any], inputs: np.ndarray, outputs: list[int]) -> np.ndarray:
    """Run a program from a fresh state, for several people side by side.

    Args:
        program: The program, as the model file holds it.
        inputs: The inputs, [frames, inputs, people].
        outputs: The registers to return.

    Returns:
        Those registers after each frame, [frames, outputs, people].
    """
    registers = np.zeros((program["registers"], inputs.shape[2]))
    next_state = np.array(program["next_state"])
    state = slice(program["inputs"], program["inputs"] + len(next_state))
    first = state.stop + len(program["constants"])
    registers[state.stop : first] = np.array(program["constants"])[:, None]
    steps = []
    for step in program["steps"]:
        steps.append((slice(first, first + step["count"]), _prepared(step, inputs.shape[2])))
        first += step["count"]
    found = np.empty((len(inputs), len(outputs), inputs.shape[2]))
    for frame, row in enumerate(inputs):
        registers[: state.start] = row
        for results, run in steps:
            registers[results] = run(registers)
        found[frame] = registers[outputs]
        registers[state] = registers[next_state]
    return found


def _prepared(step: Mapping[str, Any], people: int) -> _Step:
    """Return a function that gives a step's results [count, people] from the registers."""
    operands = [np.array(step[key], np.intp) for key in "abc" if key in step]
    if step["op"] == "MatMul":
        weights = np.reshape(step["numbers"], (step["count"], -1))
        return lambda registers: weights @ registers[operands[0]]
    if step["op"] == "Delay":
        return _delay(step["a"][0], step["frames"], people)
    if step["op"] == "Trees":
        return _trees(step, people, *operands)
    function = FUNCTIONS[step["op"]]
    return lambda registers: function(*(registers.take(own, axis=0) for own in operands))


def _delay(source: int, frames: int, people: int) -> _Step:
    waiting = [np.zeros(people)] * frames

    def run(registers: np.ndarray) -> np.ndarray:
        waiting.append(registers[source].copy())
        return waiting.pop(0)

    return run


def _trees(
    step: Mapping[str, Any], people: int, sources: np.ndarray, below: np.ndarray, above: np.ndarray
) -> _Step:
    thresholds, leaves = np.array(step["numbers"]), np.reshape(step["leaves"], (-1, step["count"]))
    roots = np.repeat(np.array(step["roots"])[:, None], people, axis=1)

    def run(registers: np.ndarray) -> np.ndarray:
        nodes = roots.copy()
        while len((where := np.nonzero(nodes >= 0))[0]):
            at = nodes[where]
            is_below = registers[sources[at], where[1]] <= thresholds[at]
            nodes[where] = np.where(is_below, below[at], above[at])
        return np.asarray(leaves[-1 - nodes].sum(axis=0).T)

    return run
