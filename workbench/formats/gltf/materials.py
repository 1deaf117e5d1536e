"""Reads a glTF file's materials, and the base colour textures that they use."""

import io
import warnings
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image
from pygltflib import TextureInfo

from workbench.errors import listing
from workbench.formats.gltf.content import Material, Picture
from workbench.formats.gltf.document import Document

LONGEST_SIDE = 2048
"""A larger texture is scaled down to this many pixels."""
MOST_PIXELS = 100_000_000
"""If all the textures together would have more pixels than this, they are scaled down further."""
_MOST_PIXELS_TO_OPEN = 8192 * 8192
_NEAREST, _REPEAT = 9728, 10497
_WHITE = (1.0, 1.0, 1.0, 1.0)


class Materials:
    """The materials of one file, each read when it is first asked for."""

    def __init__(self, document: Document) -> None:
        self._document, self._gltf = document, document.gltf
        self._materials: dict[int | None, Material] = {None: Material()}
        self._pictures: dict[int, Picture | None] = {}
        self._unreadable: list[str] = []
        used = {info.index for n in range(len(self._gltf.materials)) if (info := self._texture(n))}
        self._longest_side = LONGEST_SIDE
        while len(used) * self._longest_side**2 > MOST_PIXELS:
            self._longest_side //= 2

    def __getitem__(self, index: int | None) -> Material:
        if index is not None and index not in self._materials:
            self._materials[index] = self._read(index)
        return self._materials[index]

    def uv_mapping(self, index: int) -> tuple[str, np.ndarray]:
        """Return the attribute of a material's texture coordinates, and their transform [2, 3]."""
        info = self._texture(index) or TextureInfo()
        change = (info.extensions or {}).get("KHR_texture_transform", {})
        sin, cos = np.sin(change.get("rotation", 0)), np.cos(change.get("rotation", 0))
        linear = np.array([[cos, sin], [-sin, cos]]) * change.get("scale", (1, 1))
        matrix = np.column_stack([linear, change.get("offset", (0, 0))]).astype(np.float32)
        return f"TEXCOORD_{change.get('texCoord', info.texCoord or 0)}", matrix

    def notes(self) -> list[str]:
        """Return a sentence on any textures so far that could not be decoded."""
        if not self._unreadable:
            return []
        return [
            f"These textures are not drawn: {listing(self._unreadable, 4)}. A texture must be a "
            "PNG, JPEG or WebP image of up to 8,192 pixels a side, without KTX2 compression."
        ]

    def _older_style(self, index: int) -> dict[str, Any]:
        """Return a material's specular-glossiness settings, which older exporters write."""
        extensions = self._gltf.materials[index].extensions or {}
        return dict(extensions.get("KHR_materials_pbrSpecularGlossiness", {}))

    def _texture(self, index: int) -> TextureInfo | None:
        if older := self._older_style(index).get("diffuseTexture"):
            return TextureInfo.from_dict(older, infer_missing=True)
        style = self._gltf.materials[index].pbrMetallicRoughness
        return style.baseColorTexture if style else None

    def _read(self, index: int) -> Material:
        own = self._gltf.materials[index]
        style = own.pbrMetallicRoughness
        colour = self._older_style(index).get("diffuseFactor") or (style and style.baseColorFactor)
        # Without its own texture, a glow would cover the whole surface.
        glow = None if own.emissiveTexture else own.emissiveFactor
        material = Material(
            name=str(own.name or ""),
            colour=_fractions(colour or _WHITE, 4),
            glow=_fractions(glow or (0, 0, 0), 3),
            alpha_mode=str(own.alphaMode or "OPAQUE"),
            alpha_cutoff=0.5 if own.alphaCutoff is None else _fractions([own.alphaCutoff], 1)[0],
            is_double_sided=bool(own.doubleSided),
        )
        if not (info := self._texture(index)):
            return material
        texture = self._gltf.textures[info.index]
        sources = [texture.source, *(e.get("source") for e in (texture.extensions or {}).values())]
        source = next((source for source in sources if source is not None), None)
        if source is None or not (picture := self._picture(source)):
            # White is meant to be multiplied by the texture, and would hide the shape without it.
            return (
                replace(material, colour=Material().colour)
                if not colour or min(colour) == 1
                else material
            )
        if texture.sampler is None:
            return replace(material, picture=picture)
        sampler = self._gltf.samplers[texture.sampler]
        wraps = sampler.wrapS or _REPEAT, sampler.wrapT or _REPEAT
        is_pixelated = sampler.magFilter == _NEAREST
        return replace(material, picture=picture, wraps=wraps, is_pixelated=is_pixelated)

    def _picture(self, index: int) -> Picture | None:
        image = self._gltf.images[index]
        if (view := image.bufferView) is not None and view not in self._pictures:
            data, self._pictures[view] = bytes(self._document.view(view)), None
            try:
                self._pictures[view] = _fitted(data, self._longest_side)
            except (OSError, ValueError, SyntaxError, Image.DecompressionBombError):
                self._unreadable.append(str(image.name or f"image {index}")[:60])
        return self._pictures.get(view)


def _fractions(given: Any, count: int) -> tuple[float, ...]:
    return tuple(np.nan_to_num(np.array(given, float)).reshape(count).clip(0, 1).tolist())


def _fitted(data: bytes, longest_side: int) -> Picture:
    """Return an image whose sides are powers of two, which WebGL 1 needs to repeat a texture."""
    with warnings.catch_warnings(action="ignore"):
        image = Image.open(io.BytesIO(data), formats=["PNG", "JPEG", "WEBP"])
    if image.width * image.height > _MOST_PIXELS_TO_OPEN:
        raise ValueError("The image is too large.")
    width, height = (min(2 ** round(np.log2(side)), longest_side) for side in image.size)
    if (width, height) == image.size and image.format != "WEBP":
        image.load()
        return Picture(data, f"image/{'png' if image.format == 'PNG' else 'jpeg'}")
    mode, kind = ("RGBA", "png") if image.has_transparency_data else ("RGB", "jpeg")
    image.draft("RGB", (width, height))
    written = io.BytesIO()
    image.convert(mode).resize((width, height)).save(written, kind, quality=90, compress_level=1)
    return Picture(written.getvalue(), f"image/{kind}")
