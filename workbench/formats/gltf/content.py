"""What a glTF file holds, as arrays in the file's own axes: metres, right-handed, +Y up."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np


@dataclass(frozen=True, eq=False)
class Picture:
    """A texture's image, as the content of a PNG or JPEG file, with that file's media type."""

    data: bytes
    media_type: str


@dataclass(frozen=True, eq=False)
class Material:
    """The look of a surface.

    Attributes:
        name: The material's name.
        colour: Linear red, green, blue and alpha, from 0 to 1.
        glow: The linear red, green and blue that the surface gives off.
        picture: The texture that multiplies `colour`, if there is one.
        wraps: OpenGL's codes for how the texture repeats, across and down.
        is_pixelated: Whether the texture is enlarged without smoothing.
        alpha_mode: `OPAQUE`, `MASK` or `BLEND`.
        alpha_cutoff: With `MASK`, the alpha below which nothing is drawn.
        is_double_sided: Whether the back of a triangle is drawn.
    """

    name: str = "no material"
    colour: tuple[float, ...] = (0.66, 0.65, 0.63, 1.0)
    glow: tuple[float, ...] = (0.0, 0.0, 0.0)
    picture: Picture | None = None
    wraps: tuple[int, int] = (10497, 10497)
    is_pixelated: bool = False
    alpha_mode: str = "OPAQUE"
    alpha_cutoff: float = 0.5
    is_double_sided: bool = False


@dataclass(frozen=True, eq=False)
class Surface:
    """Triangles of one material, which glTF calls a primitive.

    Attributes:
        material: Its look.
        triangles: uint32 [triangles, 3], the indices of the corners, anticlockwise from the front.
        positions: float32 [vertices, 3], relative to the node.
        normals: float32 [vertices, 3].
        uvs: float32 [vertices, 2], from the texture's top left corner, if it has a texture.
        colours: float32 [vertices, 3], linear, if the vertices have colours.
        joints: [vertices, 4], indices into the `joints` of the node's skin, if it is skinned.
        weights: float32 [vertices, 4], which add up to 1, if it is skinned.
    """

    material: Material
    triangles: np.ndarray
    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray | None = None
    colours: np.ndarray | None = None
    joints: np.ndarray | None = None
    weights: np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Skin:
    """The nodes that move a mesh, and their inverse bind matrices [joints, 4, 4]."""

    joints: tuple[int, ...]
    inverse_binds: np.ndarray


@dataclass(frozen=True, eq=False)
class SceneNode:
    """One object or bone. Matrices [4, 4] multiply column vectors.

    Attributes:
        name: Its name, which may be empty or repeated.
        parent: The index of its parent, or None.
        matrix: Its transform relative to its parent.
        world: Its transform relative to the file's origin.
        surfaces: What is drawn for it. A node outside the file's scene has none.
        skin: What moves its surfaces, if they are skinned.
    """

    name: str
    parent: int | None
    matrix: np.ndarray
    world: np.ndarray
    surfaces: tuple[Surface, ...]
    skin: Skin | None


@dataclass(frozen=True, eq=False)
class Keyframes:
    """How one property of one node changes in an animation.

    Attributes:
        node: The node's index.
        path: `translation`, `rotation` or `scale`.
        times: float32 [keys], in seconds.
        values: float32 [keys, 3], or [keys, 4] for quaternions as xyzw.
        is_stepped: Whether each value holds until the next key. A spline's tangents are not kept.
    """

    node: int
    path: str
    times: np.ndarray
    values: np.ndarray
    is_stepped: bool


@dataclass(frozen=True, eq=False)
class Animation:
    """A named clip of the file's own."""

    name: str
    channels: tuple[Keyframes, ...]

    @property
    def duration(self) -> float:
        """The time of the last key, in seconds."""
        return max((float(channel.times[-1]) for channel in self.channels), default=0.0)


@dataclass(frozen=True, eq=False)
class GltfContent:
    """All that the workbench uses of a glTF file.

    Attributes:
        nodes: The nodes, at their indices in the file. A parent may come after its child.
        animations: The clips.
        extensions: The file's top-level extensions, such as `VRMC_vrm`. Nothing in them is checked.
        generator: The program that wrote the file, if it says.
        notes: Sentences on what could not be read, such as a missing texture.
    """

    nodes: tuple[SceneNode, ...]
    animations: tuple[Animation, ...]
    extensions: Mapping[str, Any]
    generator: str
    notes: tuple[str, ...]

    @cached_property
    def triangle_count(self) -> int:
        """How many triangles are drawn. A mesh counts once for each node that has it."""
        return sum(len(surface.triangles) for node in self.nodes for surface in node.surfaces)
