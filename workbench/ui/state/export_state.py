"""The state behind the Export dialog, which makes a package, an ONNX file or the web example."""

import json
import zipfile
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypedDict

from workbench.errors import InputError
from workbench.games.engines import GAME_ENGINES, MODEL_FILE, game_engine
from workbench.motion.recording import choose_person
from workbench.progress import Progress
from workbench.project.project import Project
from workbench.ui.bridge.downloads import DownloadState
from workbench.ui.bridge.shared_state import request
from workbench.ui.bridge.traits import Synced

_ONNX_STEPS = (
    "Load the ONNX file with your engine's inference library, such as Unreal's NNE.",
    "Run it at the rate, and with the columns of poses, that the test trace lists.",
    "Check that the trace's poses give its probabilities, and read the card before you ship.",
)


class LatestExport(TypedDict):
    """What the latest export was.

    Attributes:
        ticket: What its request gave, by which a dialog tells its own export from another tab's.
        steps: What to do with the files, in order.
    """

    ticket: str
    steps: Sequence[str]


class ExportState(DownloadState):
    """State that exports a model for a game. Each line of its `caution` is one warning.

    A request names the model that the dialog shows, because a newer one may have been trained.
    `is_blind` says whether the session is in blind mode, which hides models.

    Attributes:
        engines: The name and title of each engine that has a package.
        latest: The export whose files are kept.
    """

    engines = Synced[list[tuple[str, str]]]([(e.name, e.title) for e in GAME_ENGINES.values()])
    latest = Synced[LatestExport | None]()
    _no_files_message = "A participant was erased, so these files were dropped. Export again."

    def __init__(self, project: Project, is_blind: Callable[[], bool]) -> None:
        super().__init__(project)
        self._is_blind = is_blind

    def _before_request(self, name: str) -> None:
        super()._before_request(name)
        if self._is_blind() and name not in ("ping", "cancel"):
            raise InputError("The model is hidden while you label blind.")

    def _announce(self, ticket: str, steps: Sequence[str]) -> None:
        """Say whose files come next. Until they do, no earlier files can be fetched as theirs."""
        self._files, self.latest = [], {"ticket": ticket, "steps": list(steps)}

    @request("export package")
    def _export_package(self, ticket: str, title: str | None, engine: str) -> None:
        """Start making a zip of the package, and a copy of its model file if it has a model."""
        model = self._project.models[title] if title else None
        inside = f"{game_engine(engine).folder}/{MODEL_FILE}"

        def write(folder: Path, progress: Progress) -> tuple[list[Path], str]:
            files = [folder / "package.zip"]
            report = self._project.export_package(model, files[0], engine=engine, progress=progress)
            if model:
                with zipfile.ZipFile(files[0]) as package:
                    files.append(Path(package.extract(inside, folder)))
            self._announce(ticket, report.steps)
            return files, "\n".join(report.cautions)

        self._start_export(write)

    @request("try example")
    def _try_example(
        self, ticket: str, title: str, recording: str | None, actor: str | None
    ) -> None:
        """Start making the web example's sources as JSON, and a replay of `recording`, if any."""
        model = self._project.models[title]

        def write(folder: Path, progress: Progress) -> tuple[list[Path], str]:
            from workbench.games.web_example import example_sources, replay_file

            path = folder / MODEL_FILE
            self._project.export_package(model, path, engine="web", progress=progress)
            text, files = path.read_text("utf-8"), [folder / "sources.json"]
            files[0].write_text(json.dumps(example_sources(text)))
            if recording:
                shown = self._project.recordings[recording]
                person = choose_person(recording, shown.people, actor)
                files.append(folder / "replay")
                files[1].write_bytes(replay_file(shown, person, model.features, text))
            self._announce(ticket, ())
            return files, ""

        self._start_export(write)

    @request("export onnx")
    def _export_onnx(
        self, ticket: str, title: str, axes: str, sensor_height: float = 0, sensor_tilt: float = 0
    ) -> None:
        """Start making an ONNX file, its card and its trace."""
        model = self._project.models[title]

        def write(folder: Path, progress: Progress) -> tuple[list[Path], str]:
            from workbench.live.exporting import caution_of

            files = self._project.export_model(
                model,
                folder / "a.onnx",
                axes=axes,
                sensor_height=sensor_height,
                sensor_tilt=sensor_tilt,
                progress=progress,
            )
            self._announce(ticket, _ONNX_STEPS)
            return list(files), caution_of(files[-1].read_bytes())

        self._start_export(write)
