"""Finds the clips of the character's avatar, and says which of a taught character's are missing."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from workbench.characters.teaching.avatar_clips import AvatarClips, ClipSummary
from workbench.characters.teaching.vocabulary import MOST_CHOICES, shortened
from workbench.errors import InputError, WorkbenchError, listing, not_found
from workbench.formats.gltf.reading import read_and_embed
from workbench.project.storage.stores import Stores
from workbench.project.world.avatars import avatar_of
from workbench.world.avatar import MAX_TRIANGLES

AVATAR, POSES = "avatar", "poses"
"""As a vocabulary, these stand for the avatar's suggested clips, and for a return to poses."""
_ENDINGS = {"loop": True, "hold": False}
_latest: dict[object, AvatarClips] = {}
"""Each step needs the clips, and measuring an avatar is slow, so the latest are kept."""


@dataclass(frozen=True)
class MissingClips:
    """The clips that a taught character cannot play, because its avatar lacks them.

    Attributes:
        names: The names of the missing clips.
        message: A message that names the clips and says why they are missing. It is empty if no
            clip is missing.
    """

    names: tuple[str, ...] = ()
    message: str = ""


def clips_of_avatar(stores: Stores) -> AvatarClips:
    """Return the clips of the character's avatar, or raise an error that says why it has none."""
    if (avatar := avatar_of(stores)) is None:
        raise InputError("The character has no avatar. Add one on the Import page's Avatar tab.")
    settings = avatar.name, avatar.file, avatar.height, *avatar.corrections.items()
    if (clips := _latest.get(settings)) is None:
        _latest.clear()
        clips = _latest[settings] = AvatarClips(avatar)
    return clips


def offered_clips(stores: Stores) -> list[ClipSummary]:
    """Return a summary of each clip of the character's avatar, which must have some."""
    if not (own := clips_of_avatar(stores)).summaries:
        raise InputError(
            f"The avatar {own.avatar.name} has no animation clips. Export it with its animations."
        )
    return own.summaries


def chosen_clips(stores: Stores, choice: object, earlier: Mapping[str, bool]) -> dict[str, bool]:
    """Return whether each clip of a user's `choice` loops, by its name.

    The character's `earlier` clips may be chosen again, even if the avatar now lacks them.
    """
    word = choice if isinstance(choice, str) else None
    if word == POSES:
        return {}
    summaries = offered_clips(stores)
    if word == AVATAR:
        choice = [summary.name for summary in summaries if summary.suggested]
    if not isinstance(choice, Sequence | Mapping) or not all(isinstance(n, str) for n in choice):
        raise InputError(
            f'Give a vocabulary as a file, as "{AVATAR}" or as a list of the names of clips '
            f"(found {choice!r:.60})."
        )
    if not 2 <= len(set(choice)) <= MOST_CHOICES:
        raise InputError(
            f"A character needs from 2 to {MOST_CHOICES} clips to choose between (found "
            f"{len(set(choice)):,})."
        )
    loops = {summary.name: summary.loop for summary in summaries} | dict(earlier)
    for name in choice:
        if name not in loops:
            raise not_found("clip of the avatar", name, loops)
        if isinstance(choice, Mapping):
            if str(choice[name]) not in _ENDINGS:
                raise not_found("way to play a clip", choice[name], _ENDINGS)
            loops[name] = _ENDINGS[choice[name]]
    return {name: loops[name] for name in choice}


def missing_clips(stores: Stores, clips: Mapping[str, bool]) -> MissingClips:
    """Return those of a character's `clips` that its avatar cannot play now."""
    if not clips:
        return MissingClips()
    try:
        own = clips_of_avatar(stores)
    except WorkbenchError as error:
        names, reason = tuple(clips), str(error)
    else:
        names = tuple(name for name in clips if name not in own.animations)
        reason = f"Its avatar, {own.avatar.name}, has no such {'clips' if names[1:] else 'clip'}."
    if not names:
        return MissingClips()
    share = "All" if len(names) == len(clips) else f"{len(names)}"
    verb = "is" if share == "1" else "are"
    listed = listing(map(shortened, names), 5)
    return MissingClips(
        names,
        f"{share} of the character's {len(clips)} clips {verb} missing: {listed}. {reason} "
        "The ratings are all kept.",
    )


def playable_clips(stores: Stores, clips: Mapping[str, bool]) -> AvatarClips:
    """Return the avatar's clips, or raise an error if it lacks any of a character's `clips`."""
    if message := missing_clips(stores, clips).message:
        raise InputError(message)
    return clips_of_avatar(stores)


def avatar_file(stores: Stores, own: AvatarClips) -> bytes:
    """Return the content of the project's copy of an avatar, as a .glb file."""
    assets = {asset.file: asset for asset in stores.assets.select("avatar")}
    if own.avatar.file not in assets:
        raise InputError("The avatar has just been changed. Try again.")
    return read_and_embed(stores.assets.path(assets[own.avatar.file]), MAX_TRIANGLES)[1]
