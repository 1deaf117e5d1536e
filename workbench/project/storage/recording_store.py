"""Stores a project's recordings, each as a database row and a Parquet file."""

import hashlib
import json
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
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
from workbench.motion.context import AUDIO_TYPES, MAX_AUDIO_BYTES, Audio, Subtitle
from workbench.motion.recording import Recording, height_problems
from workbench.project.plurals import counted
from workbench.project.storage.asset_store import ASSETS, MEDIA, delete_assets_of, swap_media
from workbench.project.storage.database import Database
from workbench.project.storage.file_store import FileStore
from workbench.project.storage.recording_rows import (
    FIRST_NAME,
    IS_PRESENT,
    Listing,
    correct_metadata,
    is_same_take,
    metadata_json,
    save_listing,
    select_listings,
    set_metadata,
    set_motion,
)
from workbench.project.storage.recording_subtitles import (
    parquet_with_subtitles,
    with_later_subtitles,
)

EARLIER_POSES = " (earlier poses)"
"""What follows a recording's name in the title of the poses that an import replaced."""

_REMOVE = f"UPDATE recordings SET name = name || char(10) || id WHERE id = ? AND {IS_PRESENT}"
_REMOVED_WITH_LABELS = f"NOT {IS_PRESENT} AND id IN (SELECT recording FROM history)"


class RecordingStore(Mapping[str, Recording]):
    """A read-only mapping from name to `Recording`, which reads each from disk when asked."""

    def __init__(self, database: Database) -> None:
        self._database = database
        self.folder = database.folder / "recordings"
        self._files = FileStore(database.folder, "recordings")
        self._cache: tuple[int, dict[str, Listing]] = (-1, {})

    def __iter__(self) -> Iterator[str]:
        return iter(self.listings())

    def __len__(self) -> int:
        return len(self.listings())

    def __contains__(self, name: object) -> bool:
        return name in self.listings()

    def __repr__(self) -> str:
        return f"<{counted(len(self), 'recording')}>"

    def __getitem__(self, name: str) -> Recording:
        return self._whole(self.listing(name))

    def motion(self, listing: Listing) -> Recording:
        """Read a recording without its audio, and without subtitles that were imported later."""
        return read_parquet(self._path(listing.file), listing.name, dict(listing.metadata))

    def sound_path(self, listing: Listing) -> Path | None:
        """Return the path of a recording's sound file, or None if it has no sound."""
        return self._path(listing.audio_file) if listing.audio_file else None

    def readable(self, listings: Iterable[Listing], *, audio: bool = False) -> Iterator[Recording]:
        """Yield each recording that can be read, and warn of each damaged one.

        Raises:
            DamagedRecording: All of them are damaged.
        """
        damage, any_read = None, False
        for listing in listings:
            try:
                recording = self._whole(listing) if audio else self.motion(listing)
            except DamagedRecording as error:
                damage = error
                warn(f"{listing.name} was left out. {error}")
            else:
                any_read = True
                yield recording
        if damage and not any_read:
            raise damage

    def listings(self) -> Mapping[str, Listing]:
        """Return the listings of the recordings in use, by name and in order of name."""
        count = self._database.changes()["recordings"]
        if count != self._cache[0]:
            self._cache = (count, {row.name: row for row in self._select(IS_PRESENT)})
        return self._cache[1]

    def listing(self, name: str) -> Listing:
        """Return the listing of one recording in use, or raise `NotFoundError`."""
        listings = self.listings()
        if not isinstance(name, str) or name not in listings:
            raise not_found("recording", name, listings)
        return listings[name]

    def participants(self) -> dict[str, str]:
        """Return each recording's participant, by the recording's name."""
        return {name: listing.participant for name, listing in self.listings().items()}

    def all_listings(self) -> list[Listing]:
        """Return every listing, including removed recordings and replaced poses."""
        return self._select("1")

    def removed(self) -> dict[str, Listing]:
        """Return the removed recordings and replaced poses that can be put back, by title."""
        by_key, by_title = {row.key: row for row in self.all_listings()}, dict[str, Listing]()
        for row in sorted(by_key.values(), key=lambda listing: -listing.key):
            if row.removed and row.file:
                owner = by_key.get(row.replaced or 0)
                title = owner.name + EARLIER_POSES if owner else row.name
                by_title[free_name(title, by_title)] = row
        return by_title

    def used_names(self) -> set[str]:
        """Return the names that recordings, even removed ones, have or were imported under."""
        return {name for row in self.all_listings() for name in (row.name, row.first_name)}

    def add(
        self,
        recordings: Iterable[Recording],
        *,
        replacing: bool = False,
        growing: bool = False,
        sources: Mapping[str, str] | None = None,
    ) -> dict[str, bool]:
        """Store all of the recordings or, if one fails, none of them.

        A recording that is already there with the same content only has its metadata updated.

        Args:
            recordings: The recordings to store.
            replacing: Whether a recording may replace different poses of the same name. The old
                poses are kept as a removed recording.
            growing: Whether each is a longer version of a live recording. Its old poses are then
                replaced and are not kept.
            sources: The checksums of the logs that they were read from, by recording name.

        Returns:
            Whether each recording's poses were new, by its name.
        """
        self._database.check_writable()
        before, removed = self.listings(), self._select(f"NOT {IS_PRESENT}")
        labelled = {row.key for row in self._select(_REMOVED_WITH_LABELS)} if removed else set()
        planned: dict[str, tuple[Listing | None, Listing]] = {}
        with self._files.adding(self._used_files) as store_file:
            for recording in recordings:
                if not isinstance(recording, Recording):
                    raise InputError(f"Only a Recording can be added (found {recording!r:.60}).")
                name, audio = recording.name, recording.context.audio
                if name in planned:
                    raise InputError(f"Two of the recordings are called {name}. Rename one.")
                new = listing_of(recording, source=sources.get(name) if sources else None)
                old = before.get(name) or _matching_removed(removed, labelled, new)
                if old and old.digest != new.digest and not growing and self._holds(old, new):
                    new = replace(new, digest=old.digest)
                if old and old.digest != new.digest and not (replacing or growing):
                    raise _conflict_error(old, new)
                removed = [row for row in removed if row is not old]
                if old and old.digest == new.digest and self.is_intact(old):
                    file, sound = old.file, old.audio_file
                    new = replace(new, source=new.source or old.source)
                else:
                    sound = store_file(audio.data, _audio_suffix(audio)) if audio else None
                    file = store_file(to_parquet(recording), ".parquet")
                planned[name] = old, replace(new, file=file, audio_file=sound)
            with self._database.writing("recordings") as connection:
                now = {row.key: row for row in self.all_listings()}
                for old, new in planned.values():
                    save_listing(
                        connection, _check_unchanged(old, new, now), new, keep_old=not growing
                    )
        kept = set(self._used_files())
        olds = [old for old, _ in planned.values() if old]
        self._files.remove(file for old in olds for file in old.files if file not in kept)
        return {
            name: not old or old.removed or old.file != new.file
            for name, (old, new) in planned.items()
        }

    def existing_name(self, recording: Recording, source: str) -> str:
        """Return the name that a recording already has here, or else its own name.

        Its log, whose checksum is `source`, may have been imported before. The recording may since
        have been renamed, or its name may now include its folder because the study has grown. A
        different log of the same name is a different recording, as a game may give every log one
        name.
        """
        listings, first = self.listings(), str(recording.metadata.get(FIRST_NAME, recording.name))
        if recording.name in listings:
            return recording.name
        alike = [
            row
            for row in listings.values()
            if f"_{first}".endswith(f"_{row.first_name}") or row.first_name.endswith(f"_{first}")
        ]
        digest = alike and _digest(recording)
        same = [row for row in alike if row.digest == digest]
        # Before format 5 no checksum was kept, so such rows are matched by their duration.
        same += [
            row
            for row in alike
            if row.first_name == first
            and (row.source == source if row.source else row.duration == recording.duration)
        ]
        return same[0].name if same else recording.name

    def rename(self, old: str, new: str) -> None:
        """Rename a recording, and keep its first name in its metadata."""
        new = checked_name("recording", new)
        with self._database.writing("recordings", "labels") as connection:
            metadata = metadata_json({FIRST_NAME: old, **self.listing(old).metadata})
            if new != old and new in self:
                raise InputError(f"There already is a recording called {new}. Choose another name.")
            connection.execute(
                "UPDATE recordings SET name = ?, metadata = ? WHERE name = ?", (new, metadata, old)
            )

    def describe(self, name: str, changes: Mapping[str, str | float | bool | None]) -> None:
        """Change some of a recording's metadata. A value of None or "" deletes its key."""
        with self._database.writing("recordings") as connection:
            merged = {**(old := self.listing(name)).metadata, **changes}
            metadata = {key: value for key, value in merged.items() if value not in (None, "")}
            if problems := height_problems(metadata):
                raise InputError(f"{name}: {problems[0]}")
            correct_metadata(connection, old, metadata)

    def set_subtitles(
        self, subtitles: Mapping[str, Sequence[Subtitle]]
    ) -> dict[str, tuple[Subtitle, ...]]:
        """Replace the subtitles of some recordings, by name, and return those that they had.

        The recordings keep their digests, so their labels and models are not affected.
        """
        self._database.check_writable()
        before = {name: self[name].context.subtitles for name in subtitles}
        olds = [self.listing(name) for name, own in subtitles.items() if tuple(own) != before[name]]
        with self._files.adding(self._used_files) as store_file:
            contents = (parquet_with_subtitles(self._path(o.file), subtitles[o.name]) for o in olds)
            files = [store_file(content, ".parquet") for content in contents]
            with self._database.writing("recordings") as connection:
                now = {row.key: row for row in self.all_listings()}
                for old, file in zip(olds, files, strict=True):
                    _check_unchanged(old, old, now)
                    set_motion(connection, old.key, replace(old, file=file))
        self._files.remove({old.file for old in olds} - set(self._used_files()))
        return before

    def remove(self, names: Sequence[str]) -> None:
        """Take recordings out of use, keeping their files and labels."""
        with self._database.writing("recordings", "labels") as connection:
            connection.executemany(_REMOVE, [(self.listing(name).key,) for name in names])

    def purge(self, titles: Sequence[str]) -> None:
        """Delete the files of removed recordings, with any video. Their rows and labels stay."""
        with self._database.writing("recordings", "assets") as connection:
            listings = [self.removed_listing(title) for title in titles]
            forget = "UPDATE recordings SET file = '', audio_file = NULL WHERE id = ?"
            connection.executemany(forget, [(listing.key,) for listing in listings])
            videos = delete_assets_of(connection, {listing.key for listing in listings}, MEDIA)
        self._files.remove(file for listing in listings for file in listing.files)
        FileStore(self._database.folder, ASSETS).remove(videos)

    def removed_listing(self, title: str) -> Listing:
        """Return the listing for a title in `removed`, or raise `NotFoundError`."""
        if title not in (removed := self.removed()):
            raise not_found("removed recording", title, removed)
        return removed[title]

    def put_back(self, title: str) -> str:
        """Put a removed recording or replaced poses back in use, and return the recording's name.

        Replaced poses are swapped with the current ones, if their recording is in use. Their
        metadata goes with them, since the two may be of different participants.
        """
        with self._database.writing("recordings", "labels") as connection:
            old = self.removed_listing(title)
            if owner := next((f for f in self.listings().values() if f.key == old.replaced), None):
                set_motion(connection, owner.key, old)
                set_motion(connection, old.key, owner)
                if not is_same_take(owner, old):
                    swap_media(connection, owner.key, old.key)
                details = {k: v for k, v in owner.metadata.items() if k != "participant"}
                set_metadata(connection, owner.key, {**details, **old.metadata})
                set_metadata(connection, old.key, owner.metadata)
                return owner.name
            name = free_name(old.name, self)
            connection.execute(
                "UPDATE recordings SET name = ?, replaced = NULL WHERE id = ?", (name, old.key)
            )
        return name

    def is_intact(self, listing: Listing) -> bool:
        """Return whether a recording's files can be read and still match its digest."""
        try:
            recording = self._with_audio(listing)
            with_later_subtitles(recording, self._path(listing.file))
            return _digest(recording) == listing.digest
        except WorkbenchError:
            return False

    def _holds(self, old: Listing, new: Listing) -> bool:
        """Return whether `new` is `old` with its later subtitles, as an export has it."""
        try:
            same_length = old.file and old.duration == new.duration
            return (
                bool(same_length)
                and _digest(self._whole(old)) == new.digest
                and self.is_intact(old)
            )
        except WorkbenchError:
            return False

    def _whole(self, listing: Listing) -> Recording:
        return with_later_subtitles(self._with_audio(listing), self._path(listing.file))

    def _with_audio(self, listing: Listing) -> Recording:
        recording = self.motion(listing)
        if (path := self.sound_path(listing)) is None:
            return recording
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
            return self._files.path(file)
        except StorageError as error:
            raise DamagedRecording(str(error)) from error

    def _select(self, where: str) -> list[Listing]:
        with self._database.reading() as connection:
            return select_listings(connection, where)

    def _used_files(self) -> list[str]:
        return [name for listing in self.all_listings() for name in listing.files]


def listing_of(recording: Recording, file: str = "", source: str | None = None) -> Listing:
    """Return a listing for a recording that has no row yet."""
    content = _digest(recording), recording.duration, recording.people, recording.metadata
    return Listing(recording.name, file, None, *content, source=source)


def free_name(name: str, taken: Container[str]) -> str:
    """Return `name`, or else the first of `name (2)`, `name (3)` and so on that is free."""
    numbered = (f"{name[:190]} ({number})" for number in count(2))
    return next(one for one in chain([name], numbered) if one not in taken)


def _check_unchanged(
    old: Listing | None, new: Listing, now: Mapping[int, Listing]
) -> Listing | None:
    """Return the current listing of `old`, or refuse an import that clashes with another change.

    The import is refused if `old` has changed in more than its metadata, or if another recording
    has taken the new name. Changes to other recordings do not stop it.
    """
    present = now.get(old.key) if old else None
    if old and (not present or replace(present, metadata=old.metadata) != old):
        raise InputError(f"{old.name} was changed during this import. Run the import again.")
    if any(f.name == new.name and not f.removed and f is not present for f in now.values()):
        raise InputError(
            f"Another recording was named {new.name} during this import. Run the import again."
        )
    return present


def _matching_removed(removed: list[Listing], labelled: set[int], new: Listing) -> Listing | None:
    """Return the removed recording that `new` brings back, if there is one.

    It must have the same poses, or else have the same name and be among the `labelled` keys.
    """
    named = [row for row in removed if row.name == new.name and row.key in labelled]
    same = [f for f in named or removed if f.digest == new.digest and f.replaced is None]
    return max(same or named, key=lambda row: row.key, default=None)


def _conflict_error(old: Listing, new: Listing) -> InputError:
    """Return the error for a recording whose name belongs to different poses."""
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
    """Return a hash of a recording's content, without its name and metadata.

    Numbers are rounded first, so that the hash is the same with other versions of the libraries.
    """
    context, columns = recording.context, recording.columns()
    digest = hashlib.sha256(json.dumps([sorted(columns), describe_context(recording)]).encode())
    for data in [*(columns[c] for c in sorted(columns)), *(p.track.poses for p in context.props)]:
        rounded = np.nan_to_num(np.round(np.asarray(data, dtype=float), 7) + 0.0, nan=np.inf)
        digest.update(rounded.astype("<f8").tobytes())
    digest.update(context.audio.data if context.audio else b"")
    return digest.hexdigest()[:32]


def _audio_suffix(audio: Audio) -> str:
    suffixes = {media_type: suffix for suffix, media_type in AUDIO_TYPES.items()}
    if audio.media_type not in suffixes:
        raise not_found("type of audio", audio.media_type, suffixes)
    return suffixes[audio.media_type]
