"""Gives imported recordings the videos that lie beside their logs."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from workbench.errors import Cancelled, WorkbenchError, listing
from workbench.formats.media import VIDEO_ENDINGS, is_video, original_stem
from workbench.formats.recording_files import INDEX_NAME
from workbench.logs.readers.side_files import VIDEO_ADVICE, describe_side_files
from workbench.logs.readers.sources import Source, files_beside, may_be_log
from workbench.progress import Progress, subtask_progress
from workbench.project.storage.stores import Stores
from workbench.project.world.videos import all_videos, set_video


@dataclass
class VideoPlan:
    """Which video goes to which recording.

    Attributes:
        videos: The file to add, by the name of its recording.
        notes: Sentences on what needs no action, or is not a video.
        warnings: Sentences on the videos that will not be added, or could not be.
    """

    videos: dict[str, Path] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    warnings: list[str] = field(default_factory=list)


def plan_videos(
    stores: Stores,
    logs: Mapping[str, Source],
    given: Sequence[Source],
    files: Mapping[Path, int],
    replacing: bool,
) -> VideoPlan:
    """Match videos with recordings, by their paths alone.

    Args:
        stores: The project's stores.
        logs: The log of each recording that was imported, by the recording's name.
        given: Every source of the import, including those that turned out not to be logs.
        files: The size in bytes of each video and 3D model that was found with them.
        replacing: Whether a video may replace a different one.
    """
    plan, present = VideoPlan(), all_videos(stores)
    if models := [file for file in files if not is_video(file.name)]:
        plan.notes.append(describe_side_files(models))
    videos = [file for file in files if is_video(file.name)]
    videos.sort(key=lambda file: (VIDEO_ENDINGS.index(file.suffix.lower()), file))
    others = [row for row in stores.recordings.all_listings() if row.name not in logs]
    taken = {
        name.casefold() for row in others for name in (row.name, row.first_name, row.participant)
    }
    matcher = _VideoMatcher(logs, given, videos, taken)
    unmatched, already = list[str](), list[str]()
    chosen: dict[str, Path] = {}
    for video in videos:
        names = matcher.recordings_for(video)
        if not names:
            unmatched += [] if matcher.is_of_another_log(video) else [video.name]
        elif len(names) > 1:
            plan.warnings.append(
                f"{video.name} was not imported, as it could belong to any of {listing(names)}. "
                f"{VIDEO_ADVICE}"
            )
        elif (first := chosen.setdefault(names[0], video)) != video:
            plan.notes.append(
                f"{video.name} was not imported, as {first.name} was chosen for {names[0]}."
            )
        elif (old := present.get(names[0])) is None or not old.path.is_file():
            plan.videos[names[0]] = video
        elif (old.name, old.size) == (video.name, files[video]):
            already.append(names[0])
        elif replacing:
            plan.videos[names[0]] = video
        else:
            plan.warnings.append(
                f"{video.name} was not imported, as {names[0]} has another video. Use --replace "
                "to swap it."
            )
    if already:
        plan.notes.append(f"These have their videos already: {listing(already)}.")
    if unmatched:
        plan.warnings.append(
            f"These videos were not imported, as no log has their name: {listing(unmatched)}. "
            f"{VIDEO_ADVICE}"
        )
    return plan


def add_videos(stores: Stores, plan: VideoPlan, progress: Progress) -> None:
    """Copy a plan's videos into the project, and add to its notes and warnings.

    The recordings are saved by now, so neither a failure nor a cancellation raises an error.
    """
    added = []
    for number, (recording, file) in enumerate(plan.videos.items()):
        report = subtask_progress(progress, "Copying videos", number, len(plan.videos))
        try:
            plan.warnings += set_video(stores, recording, file, None, report).notes
        except Cancelled:
            rest = listing(list(plan.videos)[number:])
            plan.warnings.append(
                f"The import was cancelled before these recordings got their videos: {rest}. "
                "Import again."
            )
            break
        except WorkbenchError as error:
            plan.warnings.append(f"{recording} was imported without its video. {error}")
        else:
            added.append(f"{file.name} for {recording}")
    if added:
        text = f"Imported video: {listing(added)}. Line each up on the Import page's Video tab."
        plan.notes.insert(0, text)


class _VideoMatcher:
    """Finds the recordings that a video may be of.

    `taken` has the names of the project's other recordings and of their participants.
    """

    def __init__(
        self,
        logs: Mapping[str, Source],
        given: Sequence[Source],
        videos: Collection[Path],
        taken: Collection[str],
    ) -> None:
        self._taken = taken
        self._video_stems: dict[Path, set[str]] = defaultdict(set)
        for video in videos:
            self._video_stems[video.parent].add(original_stem(video.name))
        self._given = {f for s in given for f in (*s.files.values(), *s.companions.values())}
        self._by_folder: dict[Path, list[str]] = defaultdict(list)
        self._by_stem: dict[str, list[str]] = defaultdict(list)
        self._other_logs: dict[Path, set[str]] = {}
        for name, source in logs.items():
            self._by_folder[source.folder].append(name)
            stems = {name, source.name, *(file.stem for file in source.files.values())}
            for stem in {stem.casefold() for stem in stems}:
                self._by_stem[stem].append(name)

    def recordings_for(self, video: Path) -> list[str]:
        """Return the recordings that a video is named after, or else the only one in its folder.

        A recording in the video's own folder comes before any other.
        """
        here = self._by_folder[video.parent]
        named = self._by_stem[original_stem(video.name)]
        if named_here := [name for name in named if name in here]:
            return named_here
        is_alone = len(here) == len(self._video_stems[video.parent]) == 1
        is_named = named or original_stem(video.name) in self._taken
        if is_alone and not is_named and not self._logs_left_out(video.parent):
            return here
        return [] if self.is_of_another_log(video) else named

    def is_of_another_log(self, video: Path) -> bool:
        """Return whether a video has the name of a log beside it that was not to be imported."""
        return original_stem(video.name) in self._logs_left_out(video.parent)

    def _logs_left_out(self, folder: Path) -> set[str]:
        if folder not in self._other_logs:
            files = (file for file in files_beside(folder) if file not in self._given)
            logs = (f for f in files if may_be_log(f.name) and f.name.lower() != INDEX_NAME)
            self._other_logs[folder] = {file.stem.casefold() for file in logs}
        return self._other_logs[folder]
