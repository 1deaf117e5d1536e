"""The 3D replay, as a widget of its own."""

from numbers import Integral
from pathlib import Path
from typing import Any

import traitlets

from workbench.errors import InputError
from workbench.formats.files import PathLike, check_output_path
from workbench.formats.outputs import write_output
from workbench.ui.bridge.traits import linked, synced
from workbench.ui.pictures.stills import image_still, recording_title
from workbench.ui.state.playhead import seconds
from workbench.ui.state.viewport import Viewport
from workbench.ui.views.playback_view import PlaybackSource, PlaybackView

_FEWEST_PIXELS, _MOST_PIXELS = 100, 4000


class Replay(PlaybackView):
    """A 3D replay of a recording, with controls to play it.

    It has the traits `time`, `playing`, `speed`, `selection` and `report_rate`, as `Session` does.

    Args:
        source: A project, or a `Recording`, which need not be in any project. You can also give a
            `Session` or another widget, and the replay then plays in sync with it.
        height: The height in pixels.
        **options: The options of `Session` if `source` is a project. If `source` is a recording,
            the options are `report_rate` and `actor` (the person whom the cameras follow).

    Attributes:
        scene: The pythreejs scene of the replay, to which you can add objects of your own. If the
            project has a 3D game level, the scene's child named `level` holds a mesh for each of
            its objects.

    Example:
        Replay(project.recordings["P01_S2"])
    """

    _viewport = linked(Viewport)
    _height = synced(traitlets.Int())

    def __init__(self, source: PlaybackSource, *, height: int = 440, **options: Any) -> None:
        session = self._use_source(source, options)
        super().__init__("views/replay.js", session, _viewport=Viewport(), _height=height)
        self._playback.level.add_viewport(self._viewport)
        self.scene = self._viewport.scene

    def to_png(
        self,
        path: PathLike | None = None,
        *,
        time: float | None = None,
        size: tuple[int, int] = (720, 400),
    ) -> bytes:
        """Draw one moment as a simple picture, which needs no browser.

        To save a picture of the full 3D view instead, press the button beside the replay's slider.

        Args:
            path: A `.png` file to write, if one is wanted.
            time: The moment, in seconds. The default is the current time of playback.
            size: The width and the height in pixels, each from 100 to 4,000.

        Returns:
            The bytes of the PNG file. `IPython.display.Image` shows them.
        """
        from workbench.ui.pictures.replay_image import replay_png

        sides = size if isinstance(size, tuple | list) else ()
        fitting = [isinstance(n, Integral) and _FEWEST_PIXELS <= n <= _MOST_PIXELS for n in sides]
        if fitting != [True, True]:
            raise InputError(
                f"A size is (width, height), from {_FEWEST_PIXELS} to {_MOST_PIXELS} pixels "
                f"(found {size!r:.60})."
            )
        moment = self.time if time is None else seconds(time, "time")
        title = recording_title(self._playback, self.session)
        png = replay_png(self._recording(), self._playback.person, moment, title, *size)
        if path is not None:
            check_output_path(path, [".png"])
            write_output(Path(path), png)
        return png

    def _still(self) -> dict[str, str]:
        if self._playback.recording is None:
            return {}
        title = recording_title(self._playback, self.session)
        return image_still(self.to_png(), f"The replay of {title}")
