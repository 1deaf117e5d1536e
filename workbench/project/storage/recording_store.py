"""A project's recordings: a mapping of name to `Recording`, read from disk when asked for."""

import hashlib
import json
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, count
from pathlib import Path

import numpy as np

from workbench.errors import (
    DamagedRecording,
    InputError,
    StorageError,
    WorkbenchError,
    checked_name,
    not_found,
    warn,
)
from workbench.formats.context_file import describe_context
from workbench.formats.files import read_bytes
from workbench.formats.parquet import read_parquet, to_parquet
from workbench.motion.context import AUDIO_TYPES, MAX_AUDIO_BYTES, Audio
from workbench.motion.recording import Recording, height_problems
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.recording_rows import (
    FIRST_NAME,
    IS_PRESENT,
    Listing,
    correct_metadata,
    metadata_json,
    save_listing,
    select_listings,
    set_metadata,
    set_motion,
)

EARLIER_POSES = " (earlier poses)"
"""The end of the title of poses that an import replaced."""

_REMOVE = f"UPDATE recordings SET name = name || char(10) || id WHERE id = ? AND {IS_PRESENT}"
_REMOVED_WITH_LABELS = f"NOT {IS_PRESENT} AND id IN (SELECT recording FROM history)"


class RecordingStore(Mapping[str, Recording]):
    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.folder / "recordings"
        self._shelf = FileStore(database.folder, "recordings")
        self._known: tuple[int, dict[str, Listing]] = (-1, {})

    def __iter__(self) -> Iterator[str]:
        return iter(self.listings())

    def __len__(self) -> int:
        return len(self.listings())

    def __contains__(self, name: object) -> bool:
        return name in self.listings()

    def __repr__(self) -> str:
        return f"<{len(self)} recordings>"

    def __getitem__(self, name: str) -> Recording:
        return self._with_audio(self.listing(name))

    def motion(self, listing: Listing) -> Recording:
        """The recording without its audio."""
        return read_parquet(self._path(listing.file), listing.name, dict(listing.metadata))

    def readable(self, listings: Iterable[Listing], *, audio: bool = False) -> Iterator[Recording]:
        """Read recordings in turn, and warn of each damaged one. It fails if all are damaged."""
        damage, read = None, False
        for listing in listings:
            try:
                recording = self._with_audio(listing) if audio else self.motion(listing)
            except DamagedRecording as error:
                damage = error
                warn(f"{listing.name} was left out. {error}")
            else:
                read = True
                yield recording
        if damage and not read:
            raise damage

    def listings(self) -> Mapping[str, Listing]:
        """In order of name."""
        count = self._database.changes()["recordings"]
        if count != self._known[0]:
            self._known = (count, {found.name: found for found in self._select(IS_PRESENT)})
        return self._known[1]

    def listing(self, name: str) -> Listing:
        listings = self.listings()
        if not isinstance(name, str) or name not in listings:
            raise not_found("recording", name, listings)
        return listings[name]

    def participants(self) -> dict[str, str]:
        """Return each recording's participant, by the recording's name."""
        return {name: found.participant for name, found in self.listings().items()}

    def with_removed(self) -> list[Listing]:
        return self._select("1")

    def removed(self) -> dict[str, Listing]:
        """Return the removed recordings and replaced poses that can be put back, by title."""
        every, titled = {found.key: found for found in self.with_removed()}, dict[str, Listing]()
        for found in sorted(every.values(), key=lambda listing: -listing.key):
            if found.removed and found.file:
                owner = every.get(found.replaced or 0)
                title = owner.name + EARLIER_POSES if owner else found.name
                titled[free_name(title, titled.__contains__)] = found
        return titled

    def has_had(self, name: str) -> bool:
        """Whether a recording of this name is here, or was and has left labels behind."""
        return any(name in (found.name, found.first_name) for found in self.with_removed())

    def add(
        self,
        recordings: Iterable[Recording],
        *,
        replacing: bool = False,
        growing: bool = False,
        sources: Mapping[str, str] | None = None,
    ) -> dict[str, bool]:
        """Store all of them or none. Says of each whether its motion was new.

        One that is already there, with the same content, only has its metadata brought up to date.
        Poses that are replaced are kept as a removed recording, unless the new ones are the same
        take, `growing`. `sources` has the checksums of their logs, by the recordings' names.
        """
        self._database.check_writable()
        before, removed = self.listings(), self._select(f"NOT {IS_PRESENT}")
        labelled = {found.key for found in self._select(_REMOVED_WITH_LABELS)} if removed else set()
        planned: dict[str, tuple[Listing | None, Listing]] = {}
        with self._shelf.adding(self._files) as shelve:
            for recording in recordings:
                if not isinstance(recording, Recording):
                    raise InputError(f"Only a Recording can be added (found {recording!r:.60}).")
                name, audio = recording.name, recording.context.audio
                if name in planned:
                    raise InputError(f"Two of the recordings are called {name}. Rename one.")
                new = listing_of(recording, source=sources.get(name) if sources else None)
                old = before.get(name) or _removed_like(removed, labelled, new)
                if old and old.digest != new.digest and not (replacing or growing):
                    raise _differs(old, new)
                removed = [found for found in removed if found is not old]
                if old and old.digest == new.digest and self.is_whole(old):
                    file, sound = old.file, old.audio_file
                    new = replace(new, source=new.source or old.source)
                else:
                    sound = shelve(audio.data, _suffix(audio)) if audio else None
                    file = shelve(to_parquet(recording), ".parquet")
                planned[name] = old, replace(new, file=file, audio_file=sound)
            with self._database.writing("recordings") as connection:
                now = {found.key: found for found in self.with_removed()}
                for old, new in planned.values():
                    save_listing(connection, _still_there(old, new, now), new, keep_old=not growing)
        kept = set(self._files())
        olds = [old for old, _ in planned.values() if old]
        self._shelf.remove(file for old in olds for file in old.files if file not in kept)
        return {
            name: not old or old.removed or old.file != new.file
            for name, (old, new) in planned.items()
        }

    def present_name(self, recording: Recording, source: str) -> str:
        """What a recording is called here, if its file was imported before under another name.

        It may have been renamed, or have taken on its folder's name as its study grew. Another
        file of the same name is another recording: a game may give every log one name.
        """
        listings, first = self.listings(), str(recording.metadata.get(FIRST_NAME, recording.name))
        if recording.name in listings:
            return recording.name
        alike = [
            found
            for found in listings.values()
            if f"_{first}".endswith(f"_{found.first_name}")
            or found.first_name.endswith(f"_{first}")
        ]
        digest = alike and _digest(recording)
        same = [found for found in alike if found.digest == digest]
        # Before format 5 no checksum was kept, so there the length has to do.
        same += [
            found
            for found in alike
            if found.first_name == first
            and (found.source == source if found.source else found.duration == recording.duration)
        ]
        return same[0].name if same else recording.name

    def rename(self, old: str, new: str) -> None:
        new = checked_name("recording", new)
        with self._database.writing("recordings", "labels") as connection:
            metadata = metadata_json({FIRST_NAME: old, **self.listing(old).metadata})
            if new != old and new in self:
                raise InputError(f"There already is a recording called {new}. Choose another name.")
            connection.execute(
                "UPDATE recordings SET name = ?, metadata = ? WHERE name = ?", (new, metadata, old)
            )

    def describe(self, name: str, changes: Mapping[str, str | float | bool | None]) -> None:
        with self._database.writing("recordings") as connection:
            merged = {**(old := self.listing(name)).metadata, **changes}
            metadata = {key: value for key, value in merged.items() if value not in (None, "")}
            if problems := height_problems(metadata):
                raise InputError(f"{name}: {problems[0]}")
            correct_metadata(connection, old, metadata)

    def remove(self, names: Sequence[str]) -> None:
        with self._database.writing("recordings", "labels") as connection:
            connection.executemany(_REMOVE, [(self.listing(name).key,) for name in names])

    def purge(self, titles: Sequence[str]) -> None:
        with self._database.writing("recordings") as connection:
            found = [self.removed_listing(title) for title in titles]
            forget = "UPDATE recordings SET file = '', audio_file = NULL WHERE id = ?"
            connection.executemany(forget, [(one.key,) for one in found])
        self._shelf.remove(file for one in found for file in one.files)

    def removed_listing(self, title: str) -> Listing:
        if title not in (removed := self.removed()):
            raise not_found("removed recording", title, removed)
        return removed[title]

    def put_back(self, title: str) -> str:
        """Earlier poses change places with the present ones, if their recording is in use.

        Their metadata goes with them, since the two may be of different participants.
        """
        with self._database.writing("recordings", "labels") as connection:
            old = self.removed_listing(title)
            if owner := next((f for f in self.listings().values() if f.key == old.replaced), None):
                set_motion(connection, owner.key, old)
                set_motion(connection, old.key, owner)
                details = {k: v for k, v in owner.metadata.items() if k != "participant"}
                set_metadata(connection, owner.key, {**details, **old.metadata})
                set_metadata(connection, old.key, owner.metadata)
                return owner.name
            name = free_name(old.name, self.__contains__)
            connection.execute(
                "UPDATE recordings SET name = ?, replaced = NULL WHERE id = ?", (name, old.key)
            )
        return name

    def is_whole(self, listing: Listing) -> bool:
        try:
            return _digest(self._with_audio(listing)) == listing.digest
        except WorkbenchError:
            return False

    def _with_audio(self, listing: Listing) -> Recording:
        recording = self.motion(listing)
        if listing.audio_file is None:
            return recording
        path = self._path(listing.audio_file)
        try:
            audio = Audio(read_bytes(path, MAX_AUDIO_BYTES), AUDIO_TYPES[path.suffix])
        except (WorkbenchError, KeyError) as error:
            raise DamagedRecording(
                f"The sound of recording {listing.name} ({path}) is missing or damaged. "
                "Import the recording again; its labels are safe."
            ) from error
        return replace(recording, context=replace(recording.context, audio=audio))

    def _path(self, file: str) -> Path:
        try:
            return self._shelf.path(file)
        except StorageError as error:
            raise DamagedRecording(str(error)) from error

    def _select(self, where: str) -> list[Listing]:
        with self._database.reading() as connection:
            return select_listings(connection, where)

    def _files(self) -> list[str]:
        return [name for found in self.with_removed() for name in found.files]


def listing_of(recording: Recording, file: str = "", source: str | None = None) -> Listing:
    """Describe a recording that has no row yet."""
    content = _digest(recording), recording.duration, recording.people, recording.metadata
    return Listing(recording.name, file, None, *content, source=source)


def free_name(name: str, is_taken: Callable[[str], bool]) -> str:
    """Return `name`, or else the first of `name (2)`, `name (3)` and so on that is free."""
    numbered = (f"{name[:190]} ({number})" for number in count(2))
    return next(one for one in chain([name], numbered) if not is_taken(one))


def _still_there(old: Listing | None, new: Listing, now: Mapping[int, Listing]) -> Listing | None:
    """Return `old` as it is now. Only a change to this very recording stops an import."""
    present = now.get(old.key) if old else None
    if old and (not present or replace(present, metadata=old.metadata) != old):
        raise InputError(f"{old.name} was changed during this import. Run the import again.")
    if any(f.name == new.name and not f.removed and f is not present for f in now.values()):
        raise InputError(
            f"Another recording was named {new.name} during this import. Run the import again."
        )
    return present


def _removed_like(removed: list[Listing], labelled: set[int], new: Listing) -> Listing | None:
    """The removed recording that this one may be: by its poses or, if it has labels, its name."""
    named = [found for found in removed if found.name == new.name and found.key in labelled]
    same = [f for f in named or removed if f.digest == new.digest and f.replaced is None]
    return max(same or named, key=lambda found: found.key, default=None)


def _differs(old: Listing, new: Listing) -> InputError:
    if old.removed:
        return InputError(
            f"The labels of a removed {old.name} are put aside, but its poses differ from these. "
            "Use --replace to give them to this one, or give this one another name."
        )
    if old.duration == new.duration and old.source in (None, new.source):
        return InputError(
            f"{new.name} is in the project already, with other poses: perhaps it was read another "
            "way. Use --replace to update it and keep its labels."
        )
    return InputError(
        f"The project already has a different recording called {new.name}. "
        "Give it another name, or use --replace to swap it and keep its labels."
    )


def _digest(recording: Recording) -> str:
    """Of the content alone, and not its last bits, so that library versions do not change it."""
    context, columns = recording.context, recording.columns()
    digest = hashlib.sha256(json.dumps([sorted(columns), describe_context(recording)]).encode())
    for data in [*(columns[c] for c in sorted(columns)), *(p.track.poses for p in context.props)]:
        rounded = np.nan_to_num(np.round(np.asarray(data, dtype=float), 7) + 0.0, nan=np.inf)
        digest.update(rounded.astype("<f8").tobytes())
    digest.update(context.audio.data if context.audio else b"")
    return digest.hexdigest()[:32]


def _suffix(audio: Audio) -> str:
    suffixes = {media_type: suffix for suffix, media_type in AUDIO_TYPES.items()}
    if audio.media_type not in suffixes:
        raise not_found("type of audio", audio.media_type, suffixes)
    return suffixes[audio.media_type]
