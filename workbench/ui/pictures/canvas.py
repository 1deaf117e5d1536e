"""A Pillow image to draw on, at twice the size so that its edges are smooth when it is saved."""

import io
from collections.abc import Sequence

import numpy as np
from PIL import Image, ImageDraw, ImageFont

INK, SOFT_INK = "#1c2230", "#5d6675"
_SCALE = 2
Points = Sequence[Sequence[float]] | np.ndarray


class Canvas:
    """Draws in pixels from the top left, on an image of `width` by `height`."""

    def __init__(self, width: int, height: int, background: str) -> None:
        self._image = Image.new("RGB", (width * _SCALE, height * _SCALE), background)
        self._draw = ImageDraw.Draw(self._image, "RGBA")
        self._font = ImageFont.load_default(13 * _SCALE)

    def line(self, points: Points, colour: str, width: float = 1) -> None:
        """Draw a line through the points."""
        self._draw.line(_scaled(points), colour, max(round(width * _SCALE), 1))

    def polygon(self, points: Points, colour: str) -> None:
        """Fill a polygon."""
        self._draw.polygon(_scaled(points), colour)

    def box(self, left: float, top: float, right: float, bottom: float, colour: str) -> None:
        """Fill a rectangle."""
        self._draw.rectangle(_scaled([(left, top), (right, bottom)]), colour)

    def disc(self, centre: Sequence[float] | np.ndarray, radius: float, colour: str) -> None:
        """Fill a circle."""
        self._draw.circle(_scaled(np.array([centre])), radius * _SCALE, colour)

    def text(self, x: float, y: float, text: str, colour: str = INK, anchor: str = "lm") -> None:
        """Write one line. `anchor` is Pillow's: `lm` is left and middle, and `mm` is centred."""
        self._draw.text(
            (x * _SCALE, y * _SCALE), " ".join(text.split()), colour, self._font, anchor
        )

    def text_width(self, text: str) -> float:
        """Return the width that a line of text would have."""
        return float(self._font.getlength(text)) / _SCALE

    def png(self) -> bytes:
        """Return the image as a PNG file."""
        file = io.BytesIO()
        self._image.reduce(_SCALE).save(file, "PNG")
        return file.getvalue()


def _scaled(points: Points) -> list[float]:
    return list((np.asarray(points, dtype=float) * _SCALE).ravel().tolist())
