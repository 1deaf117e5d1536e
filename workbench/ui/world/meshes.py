"""Builds pythreejs geometries and materials from a glTF file's surfaces."""

import base64
from typing import Any, TypeVar

import numpy as np
import pythreejs as three
from ipywidgets import Widget

from workbench.formats.gltf.content import Material, Surface

W = TypeVar("W", bound=Widget)
_WRAPS = {33071: "ClampToEdgeWrapping", 33648: "MirroredRepeatWrapping"}


class MeshParts:
    """The pythreejs widgets that were built for one model, which are closed together.

    Several meshes, in several scenes, may share a geometry or a material. Its data then reaches the
    browser only once.
    """

    def __init__(self) -> None:
        self._widgets: list[Widget] = []
        self._built: dict[tuple[object, ...], Any] = {}

    def keep(self, widget: W) -> W:
        """Return `widget`, which is now closed when the parts are."""
        self._widgets.append(widget)
        return widget

    def close(self) -> None:
        """Close every widget, which frees it in the browser too."""
        while self._widgets:
            self._widgets.pop().close()
        self._built.clear()

    def geometry(self, surface: Surface) -> three.BufferGeometry:
        """Return the geometry of a surface."""
        if (key := (surface,)) not in self._built:
            arrays = {
                "position": surface.positions,
                "normal": surface.normals,
                "uv": surface.uvs,
                "color": None if surface.colours is None else screen_colours(surface.colours),
                "skinIndex": surface.joints,
                "skinWeight": surface.weights,
            }
            attributes = {
                name: self._attribute(array.astype(np.float32))
                for name, array in arrays.items()
                if array is not None
            }
            index = self._attribute(surface.triangles.ravel())
            self._built[key] = self.keep(three.BufferGeometry(attributes=attributes, index=index))
        return self._built[key]

    def material(self, surface: Surface, *, skinning: bool = False) -> three.MeshPhongMaterial:
        """Return the material of a surface. It is matt, and can show shadows."""
        own, has_colours = surface.material, surface.colours is not None
        if (key := (own, has_colours, skinning)) not in self._built:
            is_blended = own.alpha_mode == "BLEND"
            material = three.MeshPhongMaterial(
                name=own.name,
                color=_hex(own.colour),
                emissive=_hex(own.glow),
                specular="#000000",
                map=self._texture(own),
                vertexColors="VertexColors" if has_colours else "NoColors",
                side="DoubleSide" if own.is_double_sided else "FrontSide",
                transparent=is_blended,
                opacity=own.colour[3] if is_blended else 1.0,
                alphaTest={"MASK": own.alpha_cutoff, "BLEND": 0.02}.get(own.alpha_mode, 0.0),
                skinning=skinning,
            )
            self._built[key] = self.keep(material)
        return self._built[key]

    def _attribute(self, array: np.ndarray) -> three.BufferAttribute:
        return self.keep(three.BufferAttribute(np.ascontiguousarray(array), normalized=False))

    def _texture(self, material: Material) -> three.ImageTexture | None:
        if not (picture := material.picture):
            return None
        if (key := (picture, material.wraps, material.is_pixelated)) not in self._built:
            across, down = (_WRAPS.get(wrap, "RepeatWrapping") for wrap in material.wraps)
            texture = three.ImageTexture(
                f"data:{picture.media_type};base64,{base64.b64encode(picture.data).decode()}",
                flipY=False,
                wrapS=across,
                wrapT=down,
                magFilter="NearestFilter" if material.is_pixelated else "LinearFilter",
            )
            self._built[key] = self.keep(texture)
        return self._built[key]


def screen_colours(linear: np.ndarray) -> np.ndarray:
    """Convert glTF's linear colours to sRGB, in which the replay's renderer works."""
    return np.where(linear < 0.0031308, 12.92 * linear, 1.055 * linear ** (1 / 2.4) - 0.055)


def _hex(linear: tuple[float, ...]) -> str:
    return "#" + bytes(np.rint(255 * screen_colours(np.array(linear[:3]))).astype(np.uint8)).hex()
