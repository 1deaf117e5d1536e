"""Gathers where people stood or looked in many recordings, with their labels."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from workbench.errors import DamagedRecording, warn
from workbench.labels.attitude import EVENT
from workbench.labels.events import event_values, marked_events
from workbench.labels.history import Subject
from workbench.labels.pieces import values_at
from workbench.motion.context import Room
from workbench.progress import Progress, Update, subtask_progress
from workbench.project.storage.recording_rows import Listing
from workbench.project.storage.stores import Stores
from workbench.project.world.levels import all_levels, level_of
from workbench.project.world.zones import all_zones
from workbench.world.gaze_points import Obstacles, gaze_points
from workbench.world.objects import Scenery
from workbench.world.trails import PersonPoints, head_points

HeatKind = Literal["stood", "looked"]
Place = str | Room | None
"""A level's name, or else a recording's own room. Paths in different places cannot be combined."""
_TASKS = {"stood": "Following the paths", "looked": "Following the gaze"}


class LabelledPath(NamedTuple):
    """One person's points in one recording, with a label's value for each [frames].

    The values are all 0 without an attitude. With one, unlabelled time is negative.
    """

    recording: str
    place: Place
    own: PersonPoints
    values: np.ndarray


@dataclass(eq=False)
class Survey:
    """Finds paths in a project. It keeps what it found, so that new labels are quick to apply.

    Attributes:
        damaged: The names of the recordings that could not be read.
    """

    stores: Stores
    damaged: set[str] = field(default_factory=set)
    _rooms: dict[str, Room | None] = field(default_factory=dict)
    _points: dict[tuple[str, HeatKind], tuple[object, list[PersonPoints]]] = field(
        default_factory=dict
    )
    _obstacles: tuple[object, Obstacles] | None = None

    def paths(
        self, kind: HeatKind, names: Sequence[str] | None, attitude: str | None, progress: Progress
    ) -> list[LabelledPath]:
        """Return the paths in these recordings, or with None in all. A damaged one is left out."""
        stores, paths = self.stores, list[LabelledPath]()
        wanted = stores.recordings if names is None else dict.fromkeys(names)
        listings = [stores.recordings.listing(name) for name in wanted]
        if attitude is not None:
            stores.attitudes.find(attitude)
        # Each level is indexed only once if its recordings come together.
        levels = all_levels(stores)
        own_level = {name: key for key, level in levels.items() for name in level.recordings or ()}
        listings.sort(key=lambda listing: own_level.get(listing.name, ""))
        for done, listing in enumerate(listings):
            report = subtask_progress(progress, _TASKS[kind], done, len(listings))
            report(Update("", 0))
            try:
                people = self._people(kind, listing, report)
            except DamagedRecording as error:
                if len(listings) == 1:
                    raise
                self.damaged.add(listing.name)
                warn(f"{listing.name} was left out. {error}")
                continue
            place = self.place(listing)
            paths += [
                LabelledPath(listing.name, place, own, self._values(listing, own, attitude))
                for own in people
            ]
        order = {name: number for number, name in enumerate(wanted)}
        return sorted(paths, key=lambda path: order[path.recording])

    def place(self, listing: Listing) -> Place:
        """Return where a recording took place."""
        if level := level_of(self.stores, listing.name):
            return level.name
        if listing.file not in self._rooms:
            self._rooms[listing.file] = self.stores.recordings.motion(listing).context.room
        return self._rooms[listing.file]

    def in_same_place(self, recording: str, progress: Progress) -> Iterator[str]:
        """Yield the names of the readable recordings that took place where this one did."""
        listings = self.stores.recordings.listings()
        place = self.place(self.stores.recordings.listing(recording))
        for done, listing in enumerate(listings.values()):
            progress(Update("Reading the recordings", done / len(listings)))
            try:
                if self.place(listing) == place:
                    yield listing.name
            except DamagedRecording:
                self.damaged.add(listing.name)

    def _people(self, kind: HeatKind, listing: Listing, progress: Progress) -> list[PersonPoints]:
        stores, level = self.stores, level_of(self.stores, listing.name)
        objects = [zone for zone in all_zones(stores).values() if zone.heights]
        world = (level and (level.file, level.placement), objects) if kind == "looked" else None
        found_in, people = self._points.get((listing.file, kind), (None, []))
        if people and found_in == world:
            return people
        recording = stores.recordings.motion(listing)
        room = self._rooms[listing.file] = recording.context.room
        if kind == "stood":
            people = head_points(recording, stores.rate)
        else:
            key = world, None if level else room
            if not self._obstacles or self._obstacles[0] != key:
                self._obstacles = key, Obstacles(Scenery(level, room), objects)
            people = gaze_points(recording, stores.rate, self._obstacles[1], progress)
        self._points[listing.file, kind] = world, people
        return people

    def _values(self, listing: Listing, own: PersonPoints, attitude: str | None) -> np.ndarray:
        if attitude is None:
            return np.zeros(len(own.frames), dtype=np.int8)
        key, definition = self.stores.attitudes.find(attitude)
        with self.stores.labels.reading() as history:
            pieces = history.pieces(key, Subject(listing.name, own.actor))
        times = np.arange(own.frames.max(initial=0) + 1) / self.stores.rate
        if definition.kind == EVENT:
            return event_values(pieces, marked_events(pieces), times)[own.frames]
        return values_at(pieces, times)[own.frames]


def place_names(paths: Sequence[LabelledPath]) -> dict[Place, str]:
    """Return a name for each place: its level's, `room` with a number if need be, or `no level`."""
    places = list(dict.fromkeys(path.place for path in paths))
    rooms = [place for place in places if isinstance(place, Room)]
    names: dict[Place, str] = {
        room: f"room {number}" if len(rooms) > 1 else "room" for number, room in enumerate(rooms, 1)
    }
    return {place: names.get(place) or str(place or "no level") for place in places}
