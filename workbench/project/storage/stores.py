"""`Stores`: an open project's database and stores, which the functions behind `Project` take."""

from collections.abc import Iterable
from typing import Any

from workbench.errors import case_warnings, checked_name, warn
from workbench.labels.history import Subject
from workbench.motion.recording import choose_person
from workbench.project.storage.asset_store import AssetStore
from workbench.project.storage.attitude_store import AttitudeStore
from workbench.project.storage.character_store import CharacterStore
from workbench.project.storage.database import Database
from workbench.project.storage.label_store import LabelStore
from workbench.project.storage.logins import own_names
from workbench.project.storage.model_store import ModelStore
from workbench.project.storage.recording_store import RecordingStore


class Stores:
    """An open project's database, its folder and frame rate, and a store for each kind of data."""

    def __init__(self, database: Database) -> None:
        [(rate, title)] = database.rows("SELECT rate, title FROM project")
        self.database = database
        self.path = database.folder
        self.rate: float = rate
        self.title: str = title or self.path.resolve().name
        self.recordings = RecordingStore(database)
        self.attitudes = AttitudeStore(database)
        self.labels = LabelStore(database)
        self.models = ModelStore(database)
        self.characters = CharacterStore(database)
        self.assets = AssetStore(database)
        self.inventories: dict[str, Any] = {}
        """What each recording was found to hold, by its digest."""

    def subject(self, recording: str, actor: str | None) -> Subject:
        """Return a person in a recording. `actor` may be None if the recording has only one."""
        people = self.recordings.listing(recording).people
        return Subject(recording, choose_person(recording, people, actor))

    def annotator(self, name: str | None) -> str:
        """Return an annotator's checked name, or with None the user's own name.

        A user whose work here is all under an earlier name, such as root, keeps that name.
        Otherwise their work would be split between two annotators, and they could not undo it.
        """
        if name is not None:
            return checked_name("annotator", name)
        names = own_names()
        if len(names) > 1:
            with self.labels.reading() as history:
                for own in names:
                    if own in history.annotators or self.characters.has_ratings_by(own):
                        return own
        return names[0]

    def name_warnings(self) -> list[str]:
        """Return a warning for each participant or annotator who is spelt in two ways."""
        with self.labels.reading() as history:
            annotators = case_warnings("annotator", history.annotators)
        return case_warnings("participant", self.recordings.participants().values()) + annotators

    def participant_warnings(self, recordings: Iterable[str]) -> list[str]:
        """Return warnings if these recordings' participants differ from others only in case."""
        participants = self.recordings.participants()
        changed = [participants[name] for name in recordings if name in participants]
        return case_warnings("participant", participants.values(), changed)

    def warn_of_participant_case(self, recordings: Iterable[str]) -> None:
        """Log each of the `participant_warnings`."""
        for text in self.participant_warnings(recordings):
            warn(text)
