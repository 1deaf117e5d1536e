"""Checks that the channels and body parts which a user's features read are in some recording."""

from contextlib import suppress

from workbench.errors import DamagedRecording, InputError, not_found
from workbench.features.feature_set import FeatureSet
from workbench.features.poses import supplies_channel
from workbench.features.registry import user_columns
from workbench.features.scene import USER
from workbench.project.storage.stores import Stores


def check_inputs(stores: Stores, features: FeatureSet) -> None:
    """Refuse features that read a channel or a part which no recording has."""
    if problem := missing_input(stores, features):
        raise InputError(problem)


def missing_input(stores: Stores, features: FeatureSet) -> str:
    """Return a message that names a channel or part which would be zeros everywhere, or ""."""
    # Each is a role, such as `user`, whether it is a `part` or a `channel`, and its name.
    missing = {
        (role, "part" if field else "channel", name): set[str]()
        for role, name, *field in (column.split(".") for column in user_columns(features))
    }
    is_any_read = False
    for listing in stores.recordings.listings().values():
        if not missing:
            return ""
        with suppress(DamagedRecording):
            recording, is_any_read = stores.recordings.motion(listing), True
            for role, kind, name in list(missing):
                names = recording.people if role == USER else {role} & recording.actors.keys()
                actors = [recording.actors[actor] for actor in names]
                present = {n for a in actors for n in (a.parts if kind == "part" else a.channels)}
                missing[role, kind, name] |= present
                supplied = kind == "channel" and any(supplies_channel(n, name) for n in present)
                if supplied or name in present:
                    del missing[role, kind, name]
    if not (missing and is_any_read):
        return ""
    (role, kind, name), present = next(iter(missing.items()))
    advice = not_found(f"{kind} of the {role}", name, sorted(present), most=20)
    return f"The features {features.name!r} read something that no recording has. {advice}"
