"""The README's animation of the loop. Each frame is set up and then taken, so none is dropped."""

from collections.abc import Iterator

import numpy as np
from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import Page, ViewportSize

from docs.scripts.pictures.tab import Tab, area_of, screenshot
from docs.scripts.pictures.tutorial import STRETCHES, VALUES
from docs.scripts.pictures.web_example import hold_at, open_example
from docs.scripts.pictures.workspace import Workspace

_WINDOW: ViewportSize = {"width": 1200, "height": 680}
_WIDTH, _CAPTION_HEIGHT = 900, 46
_CAPTIONS = (
    "Replay a player",
    "Label what you see",
    "Press Train",
    "The model's answers appear under your labels",
    "Correct a mistake",
    "Train again",
    "The detector runs in a game",
)
_POINTER = np.array([(0, 0), (0, 26), (6, 20), (11, 30), (15, 28), (11, 19), (19, 19)])
_MISTAKE = (220, 240)
"""The player is away then, but glances back, which misleads the first model."""

Point = tuple[float, float]


class Film:
    """The frames so far. `step` is the number of the caption that the next frame gets."""

    def __init__(self) -> None:
        self.frames: list[Image.Image] = []
        self.step = 1

    def add(self, page: Page, milliseconds: int, pointer: Point | None = None) -> None:
        """Add what a page shows. A screenshot has no mouse pointer, so this draws one."""
        shown = screenshot(page)
        if pointer:
            outline = (_POINTER + pointer).ravel().tolist()
            ImageDraw.Draw(shown).polygon(outline, fill="black", outline="white", width=2)
        height = shown.height * _WIDTH // shown.width
        frame = Image.new("RGB", (_WIDTH, _CAPTION_HEIGHT + height), "#1c1f2e")
        frame.paste(shown.resize((_WIDTH, height), Image.Resampling.LANCZOS), (0, _CAPTION_HEIGHT))
        caption, middle = (
            f"{self.step}. {_CAPTIONS[self.step - 1]}",
            (_WIDTH / 2, _CAPTION_HEIGHT / 2),
        )
        font = ImageFont.load_default(26)
        ImageDraw.Draw(frame).text(middle, caption, "white", font, "mm", stroke_width=0.3)
        frame.info["duration"] = milliseconds
        self.frames.append(frame)


def loop(workspace: Workspace) -> Iterator[list[Image.Image]]:
    """Yield the frames, in which a designer labels one person, having labelled another before."""
    project = workspace.sample("loop")
    others = [name for name in project.recordings if not name.endswith("S1") or name > "P07"]
    project.remove_recordings(others)
    project.add_attitude("attention", VALUES)
    project.edit("P02_S1", "attention", STRETCHES["P02_S1"])
    tab, film = workspace.tab(project), Film()
    tab.page.set_viewport_size(_WINDOW)
    tab.arrive()
    tab.field("Attitude").select_option("attention")
    tab.button("Hide the steps").click()
    tab.button("Views").click()
    tab.wait_for_silence()

    tab.seek(42)
    for _ in range(20):
        tab.press(*["ArrowRight"] * 4)
        film.add(tab.page, 110)
    film.step = 2
    _label(tab, film, 10, 40, "attending")
    _label(tab, film, 46, 55, "away")
    film.step = 3
    _press_train(tab, film, "draft-1")
    film.step = 4
    film.add(tab.page, 1800)
    film.step = 5
    film.add(tab.page, 700, tab.place_of(float(np.mean(_MISTAKE)), "model"))
    _label(tab, film, *_MISTAKE, "away")
    film.step = 6
    _press_train(tab, film, "draft-2")
    film.add(tab.page, 1300)

    film.step = 7
    tab.button("Export…").click()
    example = open_example(tab)
    example.set_viewport_size(_WINDOW)
    for seconds in np.linspace(244.6, 250, 14):
        hold_at(example, seconds)
        film.add(example, 130)
    film.frames[-1].info["duration"] = 1300
    yield film.frames


def _label(tab: Tab, film: Film, start: float, end: float, value: str) -> None:
    mouse = tab.page.mouse
    mouse.move(*tab.place_of(start, "labels"))
    mouse.down()
    for seconds in np.linspace(start, end, 5)[1:]:
        mouse.move(*(point := tab.place_of(seconds, "labels")))
        film.add(tab.page, 130, point)
    mouse.up()
    tab.press(str(VALUES.index(value) + 1))
    tab.saved()
    tab.wait_for_silence()
    film.add(tab.page, 650, point)


def _press_train(tab: Tab, film: Film, model: str) -> None:
    tab.press("Escape")
    button = tab.button("Train")
    area = area_of(button)
    button.hover()
    film.add(tab.page, 800, (area["x"] + 0.7 * area["width"], area["y"] + 0.6 * area["height"]))
    button.click()
    tab.wait_for_model(model)
    tab.wait_for_silence()
