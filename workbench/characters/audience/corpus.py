"""Reads and writes a corpus: coded postures, questionnaire scores and reactions to events."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from workbench.characters.audience.attributes import ATTRIBUTES, MOOD, rescaled
from workbench.characters.audience.codes import CODES
from workbench.errors import InputError, StorageError, listing
from workbench.formats.delimited import find_table, read_texts, write_table
from workbench.formats.files import PathLike
from workbench.formats.table import Table

KEYS = ["talk", "member"]
AFTER = [f"{name}_after" for name in ATTRIBUTES[MOOD]]
_MOST_BYTES = 50_000_000


@dataclass(frozen=True, eq=False)
class Corpus:
    """The three tables from which an audience model is fitted.

    docs/reference/audience-model.md lists the columns.

    Attributes:
        postures: Each member's posture every 2 s. Codes are indices from 0, and a missing gaze is
            -1.
        scores: Each member's attributes in each talk.
        events: Each event, and whether the member reacted to it.
        simulated: Whether the listeners were simulated.
    """

    postures: pd.DataFrame
    scores: pd.DataFrame
    events: pd.DataFrame
    simulated: bool = False

    @classmethod
    def read(cls, folder: PathLike) -> "Corpus":
        """Read and check scores.csv, postures.csv and, if it exists, events.csv."""
        if not (folder := Path(folder)).is_dir():
            raise StorageError(f"{folder} is not a folder. Give the one that holds postures.csv.")
        table = _read_table(folder / "scores.csv", [*KEYS, *ATTRIBUTES])
        scores = _read_columns(table, ATTRIBUTES)
        for name in AFTER:
            given = table.numbers(name) if name in table else np.nan
            scores[name] = np.where(np.isfinite(given), given, scores[name.removesuffix("_after")])
        _refuse(table, scores.duplicated(KEYS), "this member has scores for this talk already.")
        simulated = set(table.texts("source")) == {"simulated"}

        needed = [*KEYS, "time", "head", "arms", "torso", "legs"]
        table = _read_table(folder / "postures.csv", needed)
        postures = _read_columns(table, ["time"], scores).assign(coder=table.texts("coder"))
        for part, codes in CODES.items():
            known = {"": -1} if part == "gaze" else {}
            for index, code in enumerate(codes):
                known[code] = known[f"{code[0]}{int(code[1:])}"] = index
            found = pd.Series(table.texts(part)).str.upper().map(known)
            _refuse(table, found.isna(), f"{part} must be a code from {codes[0]} to {codes[-1]}.")
            postures[part] = found.astype(int)
        repeated = postures.duplicated([*KEYS, "time", "coder"])
        _refuse(table, repeated, "this moment is coded already.")

        numbers = ["time", "direction", "duration", "reacted"]
        events = pd.DataFrame(columns=[*KEYS, *numbers])
        if (folder / "events.csv").exists():
            table = _read_table(folder / "events.csv", [*KEYS, *numbers])
            events = _read_columns(table, numbers, scores)
            _refuse(table, ~events.reacted.isin([0, 1]), "reacted must be yes or no.")
            _refuse(table, events.direction.abs() > 180, "direction must be from -180 to 180.")
            _refuse(table, events.duration < 0, "duration must be seconds, from 0 up.")
        return cls(postures, scores, events, simulated)

    def write(self, folder: PathLike) -> None:
        """Write the three tables into `folder`, unless one of them is there already."""
        scores = self.scores.assign(source="simulated") if self.simulated else self.scores
        tables = {"postures": with_codes(self.postures), "scores": scores, "events": self.events}
        paths = [Path(folder) / f"{name}.csv" for name in tables]
        if taken := [path.name for path in paths if path.exists()]:
            raise InputError(f"{folder} has {taken[0]} in it already. Give another folder.")
        Path(folder).mkdir(parents=True, exist_ok=True)
        for table, path in zip(tables.values(), paths, strict=True):
            write_table(table, path)

    def attributes_at(self, rows: pd.DataFrame) -> np.ndarray:
        """Return the attributes [rows, attributes], from 0 to 10, at each row's time.

        `rows` needs the columns talk, member and time. Mood and energy change linearly through a
        talk.
        """
        before = self.scores[list(ATTRIBUTES)].to_numpy(float)
        after = np.hstack([before[:, : MOOD.start], self.scores[AFTER].to_numpy(float)])
        before, after = np.split(rescaled(np.vstack([before, after])), 2)
        index = _members(self.scores).get_indexer(_members(rows))
        times = self.postures.groupby("talk").time
        start, end = (rows.talk.map(edge).to_numpy(float) for edge in (times.min(), times.max()))
        elapsed = (rows.time.to_numpy(float) - start) / np.maximum(end - start, 1e-9)
        done = np.nan_to_num(np.clip(elapsed, 0, 1))
        return before[index] + done[:, None] * (after - before)[index]


def with_codes(postures: pd.DataFrame) -> pd.DataFrame:
    """Return `postures` with codes such as `H1` in place of indices."""
    columns = {p: np.array([*codes, ""])[postures[p].to_numpy(int)] for p, codes in CODES.items()}
    return postures.assign(**columns)


def _members(table: pd.DataFrame) -> pd.MultiIndex:
    """Return the talk and the member of each row."""
    return pd.MultiIndex.from_frame(table[KEYS])


def _normalised(heading: str) -> str:
    """Normalise a column heading to lower case with underscores."""
    return "_".join(heading.lower().replace("-", " ").split())


def _read_table(path: Path, needed: Sequence[str]) -> Table:
    """Read a CSV file that must have the `needed` columns."""
    [text] = read_texts(path, _MOST_BYTES)
    table = find_table(text, _normalised, lambda names: len(set(needed) & set(names)))
    if missing := [name for name in needed if name not in table]:
        raise InputError(f"{path.name} lacks the columns {listing(missing, 16)}.")
    return table


def _read_columns(
    table: Table, numbers: Sequence[str], scores: pd.DataFrame | None = None
) -> pd.DataFrame:
    """Return a table's talk, member and `numbers` columns. Each member must be in any `scores`."""
    frame = pd.DataFrame({key: table.texts(key) for key in KEYS}, dtype=str)
    _refuse(table, (frame == "").any(axis=1), "the talk or the member is empty.")
    for name in numbers:
        frame[name] = table.numbers(name)
        _refuse(table, ~np.isfinite(frame[name]), f"{name} needs a number.")
    if scores is not None:
        known = _members(frame).isin(_members(scores))
        _refuse(table, ~known, "scores.csv has no row for this member in this talk.")
    return frame


def _refuse(table: Table, wrong: "pd.Series | np.ndarray", problem: str) -> None:
    """Raise an error that names the first row where `wrong` is true, if there is one."""
    if wrong.any():
        raise table.error(int(np.argmax(wrong)), problem)
