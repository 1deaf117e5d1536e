"""Adds, finds and removes recordings' videos, and keeps the offsets of videos and sounds."""

from collections.abc import Mapping
from dataclasses import dataclass
from numbers import Real
from pathlib import Path
from typing import Any

from workbench.errors import InputError, StorageError
from workbench.formats.media import original_stem, read_video_format
from workbench.progress import Progress
from workbench.project.storage.asset_store import ASSETS, Asset, AssetChange
from workbench.project.storage.recording_rows import IS_PRESENT, Listing, select_listings
from workbench.project.storage.stores import Stores

SHOW_VIDEO = "WORKBENCH_VIDEO"
"""The environment variable that makes the pages show a read-only project's videos."""
MAX_OFFSET_SECONDS = 86_400


@dataclass(frozen=True)
class Video:
    """A recording's video.

    Attributes:
        name: The name of the original file.
        path: The path of the project's copy of the video.
        offset: The time in the video at which the recording starts, in seconds. It is negative if
            the video starts later than the recording.
        duration: Its length in seconds.
        rate: The video's frame rate, in frames per second.
        size: Its size in bytes.
        codec: The name of its codec, such as `H.264`.
        has_sound: Whether it has a sound track.
        notes: Messages that say why some browsers may not play the video.
    """

    name: str
    path: Path
    offset: float
    duration: float
    rate: float
    size: int
    codec: str
    has_sound: bool
    notes: tuple[str, ...]


def all_videos(stores: Stores) -> dict[str, Video]:
    """Return the videos of the recordings in use, by the recording's name."""
    assets = {asset.recording: asset for asset in stores.assets.select("video")}
    listings = stores.recordings.listings() if assets else {}
    return {
        name: _as_video(stores, assets[listing.key])
        for name, listing in listings.items()
        if listing.key in assets
    }


def video_of(stores: Stores, recording: str) -> Video | None:
    """Return a recording's video, or None if it has none."""
    asset = _own(stores.assets.select("video"), stores.recordings.listing(recording))
    return _as_video(stores, asset) if asset else None


def set_video(
    stores: Stores, recording: str, path: Path, offset: float | None, progress: Progress
) -> Video:
    """Copy a video into the project, in place of any that the recording has.

    With no `offset`, a file that is named like the old one keeps its offset, as it has probably
    been converted.
    """
    stores.database.check_writable()
    listing = stores.recordings.listing(recording)
    offset = None if offset is None else _checked_offset(offset)
    found = read_video_format(path)
    name = path.name.encode(errors="replace").decode()
    with stores.assets.adding_files(progress) as store_file:
        file = store_file(path, found.ending)
        with stores.assets.changing() as change:
            # The copying may have taken minutes, in which another tab can do anything.
            now = select_listings(change.connection, f"id = {listing.key:d} AND {IS_PRESENT}")
            copy = stores.path / ASSETS / file
            if [row.source for row in now] != [listing.source] or not copy.is_file():
                raise StorageError(
                    f"{recording} was removed or replaced while its video was being copied, so "
                    "the video was not added."
                )
            if old := _own(change.select("video"), listing):
                change.remove(old)
                if offset is None and original_stem(old.name) == original_stem(name):
                    offset = _number(old.settings, "offset")
            settings = {key: getattr(found, key) for key in ("duration", "rate", "codec")}
            settings |= {"has_sound": found.has_sound, "notes": found.notes}
            settings |= {"offset": offset or 0.0, "size": copy.stat().st_size}
            change.add("video", name, settings, file, listing.key)
    return _as_video(stores, Asset(0, "video", name, listing.key, file, settings))


def set_video_offset(stores: Stores, recording: str, offset: float) -> None:
    """Save the video's time at a recording's start."""
    with stores.assets.changing() as change:
        change.update(_video_asset(stores, change, recording), {"offset": _checked_offset(offset)})


def remove_video(stores: Stores, recording: str) -> None:
    """Delete a recording's video from the project."""
    with stores.assets.changing() as change:
        change.connection.execute("PRAGMA secure_delete = ON")
        change.remove(_video_asset(stores, change, recording))


def sound_offset(stores: Stores, recording: str) -> float:
    """Return the sound's time at a recording's start, in seconds."""
    listing = stores.recordings.listing(recording)
    asset = _own(stores.assets.select("sound"), listing) if listing.audio_file else None
    return _number(asset.settings, "offset") if asset else 0.0


def set_sound_offset(stores: Stores, recording: str, offset: float) -> None:
    """Save the sound's time at a recording's start."""
    settings = {"offset": _checked_offset(offset)}
    with stores.assets.changing() as change:
        listing = stores.recordings.listing(recording)
        if not listing.audio_file:
            raise InputError(
                f"{recording} has no sound file. Put one of the same name beside its log, and "
                "import it again with --replace. A video's own sound follows the video's offset."
            )
        if asset := _own(change.select("sound"), listing):
            change.update(asset, settings)
        else:
            change.add("sound", "sound", settings, recording=listing.key)


def _own(assets: list[Asset], listing: Listing) -> Asset | None:
    return next((asset for asset in assets[::-1] if asset.recording == listing.key), None)


def _video_asset(stores: Stores, change: AssetChange, recording: str) -> Asset:
    if asset := _own(change.select("video"), stores.recordings.listing(recording)):
        return asset
    raise InputError(f"{recording} has no video. Add one with set_video.")


def _checked_offset(offset: Any) -> float:
    is_number = isinstance(offset, Real) and not isinstance(offset, bool)
    if not (is_number and abs(offset) <= MAX_OFFSET_SECONDS):
        raise InputError(
            f"An offset is a number of seconds from -{MAX_OFFSET_SECONDS:,} to "
            f"{MAX_OFFSET_SECONDS:,} (found {offset!r:.60})."
        )
    return float(offset)


def _number(settings: Mapping[str, Any], key: str) -> float:
    """Return a saved number, or 0 if it is damaged."""
    value = settings.get(key)
    return float(value) if isinstance(value, int | float) and abs(value) < 1e15 else 0.0


def _as_video(stores: Stores, asset: Asset) -> Video:
    settings = asset.settings
    return Video(
        asset.name,
        stores.path / ASSETS / Path(asset.file or "none").name,
        _number(settings, "offset"),
        _number(settings, "duration"),
        max(_number(settings, "rate"), 0) or 30.0,
        int(_number(settings, "size")),
        str(settings.get("codec")),
        bool(settings.get("has_sound")),
        asset.texts("notes"),
    )
