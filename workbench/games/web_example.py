"""Gathers what the browser needs to run the web package's example with no server or internet."""

import json
from collections.abc import Mapping, Sequence
from importlib.metadata import distribution
from pathlib import Path
from typing import Any

import numpy as np

from workbench.features.inventory import inventory_of, lacked_inputs
from workbench.features.poses import supplies_channel
from workbench.features.registry import read_name
from workbench.features.speaker import SPEAKING
from workbench.games.engines import MODEL_FILE, game_engine
from workbench.games.packages import runtime_files
from workbench.motion.recording import CHARACTER, Recording
from workbench.motion.signals import event_channels, split_text_channel
from workbench.resources import resource_folder

MAX_SECONDS = 600
MAX_NUMBERS = 8_000_000
MAX_PEOPLE = 32
"""A runtime's detector follows this many people."""


def example_sources(model_file: str) -> dict[str, str]:
    """Return the text of the web package's files by path, with `model_file` as its model.

    The folder `three/` is added, with the three.js that pythreejs ships and our adapter for it.
    """
    package = runtime_files(game_engine("web"))
    three = Path(str(distribution("pythreejs").locate_file("pythreejs/static/three.js")))
    adapter = resource_folder("widgets") / "src/export/three-r97-adapter.js"
    return {
        **{
            name: x.decode()
            for name, x in package.items()
            if name.endswith((".js", ".html", ".css"))
        },
        MODEL_FILE: model_file,
        "three/r97.js": three.read_text("utf-8"),
        "three/adapter.js": adapter.read_text("utf-8"),
    }


def replay_file(recording: Recording, person: str, features: str, model_file: str) -> bytes:
    """Return the start of a recording, in the form that `example/recorded-player.js` reads.

    The file has the length of a JSON header as a 32-bit number, the header, and then a row of
    32-bit floats for each frame. The header says in which column each part and channel begins.

    Args:
        recording: The recording. It is cut after `MAX_SECONDS`, or after `MAX_NUMBERS` numbers.
        person: The person whose answers the example shows.
        features: The name of the model's feature set.
        model_file: The text of the model's file, which says which channels are needed.
    """
    read = [one["name"] for one in json.loads(model_file)["inputs"] if one["kind"] != "part"]
    people = [person, *(name for name in recording.people if name != person)][:MAX_PEOPLE]
    within = int(recording.time.searchsorted(MAX_SECONDS, "right"))
    columns: list[np.ndarray] = []

    def add_columns(arrays: Mapping[str, np.ndarray]) -> list[tuple[str, int]]:
        """Add each array's columns, and return each name with the index of its first column."""
        firsts = []
        for name, array in arrays.items():
            firsts.append((name, len(columns)))
            columns.extend(np.asarray(array[:within], "<f4").reshape(within, -1).T)
        return firsts

    actors: list[dict[str, Any]] = [
        {
            "name": name,
            "parts": add_columns({part: track.poses for part, track in actor.parts.items()}),
            "channels": add_columns(_channels(recording, name, read)),
        }
        for name, actor in recording.actors.items()
        if name in (*people, CHARACTER)
    ]
    frames = min(within, MAX_NUMBERS // len(columns))
    header = {
        "name": recording.name,
        "person": person,
        "lacks": lacked_inputs(read_name(features), inventory_of(recording)),
        "isCut": frames < len(recording.time),
        "peopleLeftOut": len(recording.people) - len(people),
        "actors": actors,
        "times": recording.time[:frames].tolist(),
    }
    text = json.dumps(header).encode()
    rows = np.column_stack([column[:frames] for column in columns])
    return len(text).to_bytes(4, "little") + text + rows.tobytes()


def _channels(recording: Recording, actor: str, read: Sequence[str]) -> dict[str, np.ndarray]:
    """Return the actor's channels [frames] that a model needs, given the names that it reads.

    Texts and game events are channels too. The character keeps all of its own, since its sound beam
    says who is speaking.
    """
    own = recording.actors[actor].channels
    if actor == CHARACTER:
        return dict(own)
    # A text ends when its channel has another, so the model needs the other texts too.
    texts = {channel for channel, text in map(split_text_channel, read) if text}
    needed = {
        given: values
        for given, values in {**event_channels(recording, actor), **own}.items()
        if split_text_channel(given)[0] in texts
        or any(supplies_channel(given, name) for name in (*read, SPEAKING))
    }
    return needed | {"height": np.full(len(recording.time), recording.height(actor))}
