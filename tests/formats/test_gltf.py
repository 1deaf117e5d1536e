import io
import json
import random
from contextlib import suppress

import numpy as np
import pytest
from numpy.testing import assert_allclose
from PIL import Image

from tests.gltf_files import GltfFile, closed_room, png
from workbench.errors import InputError
from workbench.formats.gltf import document
from workbench.formats.gltf.reading import read_and_embed, read_gltf

RED = png([(255, 0, 0)])
SQUARE = [(0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0)]


def read(path):
    return read_gltf(path, 1000)


def only_surface(path):
    [surface] = [surface for node in read(path).nodes for surface in node.surfaces]
    return surface


def cube(texture=None):
    return GltfFile().box("cube", (0, 0, 0), (1, 1, 1), texture=texture)


@pytest.mark.parametrize(
    ("mode", "order"), [(4, [0, 1, 2, 0, 2, 3]), (5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])]
)
def test_lists_strips_and_fans_give_the_same_square(tmp_path, mode, order):
    file = GltfFile()
    attributes = {"POSITION": file.accessor(SQUARE)}
    file.mesh({"attributes": attributes, "indices": file.accessor(order, "u1"), "mode": mode})
    surface = only_surface(file.save(tmp_path / "square.glb"))
    a, b, c = surface.positions[surface.triangles.T]
    assert_allclose(np.cross(b - a, c - a), [(0, 0, 1)] * 2)
    assert_allclose(surface.normals, [(0, 0, 1)] * 6)


@pytest.mark.parametrize(
    ("given", "used"), [((0.6, 0, 0.8), (0.6, 0, 0.8)), ((0, 1, 0), (0, 0, 1))]
)
def test_a_files_normals_are_used_unless_they_lie_along_its_faces(tmp_path, given, used):
    file = GltfFile()
    attributes = {"POSITION": file.accessor(SQUARE[:3]), "NORMAL": file.accessor([given] * 3)}
    file.mesh({"attributes": attributes})
    assert_allclose(only_surface(file.save(tmp_path / "a.glb")).normals, [used] * 3, 1e-6)


def test_interleaved_quantised_and_sparse_positions_are_decoded(tmp_path):
    file = GltfFile()
    padded = np.array([(0, 0, 0, 9), (32767, 0, 0, 9), (5, 5, 5, 9)], "i2")
    sparse = {
        "count": 1,
        "indices": {"bufferView": file.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": file.view(np.array([0, -32768, 0], "i2").tobytes())},
    }
    accessor = {"bufferView": file.view(padded.tobytes(), byteStride=8), "sparse": sparse}
    accessor |= {"componentType": 5122, "normalized": True, "count": 3, "type": "VEC3"}
    file.mesh({"attributes": {"POSITION": file.add("accessors", accessor)}})
    # A .gltf file is written again as a .glb file, which must keep all of this.
    (copy := tmp_path / "copy.glb").write_bytes(
        read_and_embed(file.save(tmp_path / "a.gltf"), 9)[1]
    )
    assert_allclose(only_surface(copy).positions, [(0, 0, 0), (1, 0, 0), (0, -1, 0)])


def test_nodes_inherit_their_transforms_and_only_the_scene_is_drawn(tmp_path):
    file = GltfFile().box("child", (0, 0, 0), (1, 1, 1), translation=[1, 0, 0])
    file.add("nodes", {"mesh": 0, "name": "unused"})
    quarter_turn = [0, 0.5**0.5, 0, 0.5**0.5]
    parent = {"children": [0], "rotation": quarter_turn, "scale": [2, 2, 2]}
    file.json["scenes"][0]["nodes"] = [file.add("nodes", parent)]
    content = read(file.save(tmp_path / "a.glb"))
    assert_allclose(content.nodes[0].world @ (0, 1, 0, 1), (0, 2, -2, 1), atol=1e-9)
    assert content.triangle_count == 12


def test_a_texture_is_transformed_and_fitted_to_the_graphics_card(tmp_path):
    file = cube(png(*[[(10, 20, 30)] * 3000] * 3))
    change = {"offset": [0.5, 0], "scale": [2, 3]}
    texture = file.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]
    texture["extensions"] = {"KHR_texture_transform": change}
    surface = only_surface(file.save(tmp_path / "a.glb"))
    assert_allclose([surface.uvs.min(axis=0), surface.uvs.max(axis=0)], [(0.5, 0), (2.5, 3)])
    assert Image.open(io.BytesIO(surface.material.picture.data)).size == (2048, 4)


@pytest.mark.parametrize("place", ["Textures/my map.png", "textures/My Map.PNG", "my map.png"])
@pytest.mark.parametrize("uri", ["Textures/my%20map.png", "Textures\\my map.png"])
def test_a_texture_beside_the_model_is_found_and_embedded(tmp_path, place, uri):
    path = cube(uri).save(tmp_path / "model/a.glb")
    (texture := path.parent / place).parent.mkdir(exist_ok=True)
    texture.write_bytes(RED)
    content, data = read_and_embed(path, 1000)
    (tmp_path / "copy.glb").write_bytes(data)
    assert not content.notes
    assert only_surface(tmp_path / "copy.glb").material.picture.data == RED


@pytest.mark.parametrize(
    ("uri", "reason"),
    [
        ("gone.png", "gone.png is missing"),
        ("link.png", "link.png is missing"),
        ("../secret.png", "outside the model's folder"),
        ("%2e%2e/secret.png", "outside the model's folder"),
        ("..\\secret.png", "outside the model's folder"),
        ("{folder}/secret.png", "outside the model's folder"),
        ("file://{folder}/secret.png", "fetches nothing"),
        ("https://textures.invalid/a.png", "fetches nothing"),
    ],
)
def test_nothing_outside_the_models_folder_is_read(tmp_path, uri, reason):
    uri = uri.format(folder=tmp_path)
    (tmp_path / "secret.png").write_bytes(RED)
    path = cube(uri).save(tmp_path / "model/a.glb")
    (tmp_path / "model/link.png").symlink_to(tmp_path / "secret.png")
    content, data = read_and_embed(path, 1000)
    assert reason in content.notes[0] and content.triangle_count == 12
    assert RED not in data and b"secret" not in data
    with pytest.raises(InputError, match=reason):
        read(cube().save(tmp_path / "model/b.gltf", buffer_uri=uri))


def test_a_texture_that_cannot_be_decoded_is_named_and_the_rest_is_drawn(tmp_path):
    content = read(cube(b"\xabKTX 20\xbb\r\n").save(tmp_path / "a.glb"))
    assert "KTX2" in content.notes[0] and content.triangle_count == 12


@pytest.mark.parametrize(
    ("extension", "name"),
    [("KHR_draco_mesh_compression", "Draco"), ("EXT_meshopt_compression", "meshopt")],
)
def test_compressed_meshes_are_refused_with_the_way_out(tmp_path, extension, name):
    file = cube()
    file.json["extensionsRequired"] = [extension]
    with pytest.raises(InputError, match=f"{name} compression.*Export it again"):
        read(file.save(tmp_path / "a.glb"))


def test_limits_count_every_copy_of_a_mesh_and_every_file(tmp_path, monkeypatch):
    file = cube()
    file.json["scenes"][0]["nodes"] += [file.add("nodes", {"mesh": 0}) for _ in range(99)]
    with pytest.raises(InputError, match="1,200 triangles, and the limit is 1,000"):
        read(file.save(tmp_path / "a.glb"))
    with (tmp_path / "huge.glb").open("wb") as huge:
        huge.truncate(document.MAX_BYTES + 1_000_000)
    with pytest.raises(InputError, match="201 MB, and the limit is 200 MB"):
        read(tmp_path / "huge.glb")
    monkeypatch.setattr(document, "MAX_BYTES", 10_000)
    (tmp_path / "a.png").write_bytes(bytes(6000))
    with pytest.raises(InputError, match="and the files that it uses are at least"):
        read(cube("a.png").box("b", (0, 0, 0), (1, 1, 1), texture="a.png").save(tmp_path / "b.glb"))


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.glb", b"", "not a glTF 2.0 file"),
        ("a.glb", b"version https://git-lfs.invalid/spec/v1", "not a glTF 2.0 file"),
        ("a.glb", b"glTF\2\0\0\0\xff\xff\0\0\4\0\0\0JSON", "cut short"),
        ("a.FBX", b"Kaydara", "Export it .* as glTF"),
        ("a.gltf", b'{"asset": {}, "nodes": [{"children": [0]}]}', "its own ancestor"),
    ],
)
def test_what_is_not_gltf_gets_a_message(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(InputError, match=message):
        read(tmp_path / name)


def test_any_damage_to_a_description_gives_a_model_or_a_message(tmp_path):
    chance, read_whole = random.Random(0), 0
    wrong = [None, -1, 10**12, 0.5, "text", [], {}, [[]], float("nan"), True]
    for _ in range(150):
        file = GltfFile().box("a", (0, 0, 0), (1, 1, 1), texture=RED, scale=[1, 2, 3])
        file.json = holder = json.loads(json.dumps(file.json))
        while True:
            key = chance.choice(list(holder) if isinstance(holder, dict) else range(len(holder)))
            if not isinstance(holder[key], dict | list) or chance.random() < 0.15:
                break
            holder = holder[key]
        holder[key] = chance.choice(wrong)
        with suppress(InputError):
            content, _ = read_and_embed(file.save(tmp_path / "a.gltf"), 1000)
            assert all(np.isfinite(s.positions).all() for n in content.nodes for s in n.surfaces)
            read_whole += 1
    assert 10 < read_whole < 140


def test_a_small_file_that_uses_its_data_again_and_again_stays_small(tmp_path, monkeypatch):
    file = cube(RED).box("twin", (0, 0, 0), (1, 1, 1), texture=RED)
    file.json["images"][1] = file.json["images"][0]
    first, second = (node.surfaces[0] for node in read(file.save(tmp_path / "a.glb")).nodes)
    assert first.material.picture is second.material.picture

    monkeypatch.setattr(document, "_MOST_DECODED_BYTES", 10**7)
    file = GltfFile()
    view = {"bufferView": file.view(bytes(12))}
    sparse = {"count": 1, "indices": view | {"componentType": 5121}, "values": view}
    zeros = {"componentType": 5126, "count": 10**5, "type": "VEC3", "sparse": sparse}
    triangle = {"attributes": {"POSITION": file.add("accessors", zeros)}}
    triangle["indices"] = file.accessor([0, 1, 2], "u1")
    for _ in range(20):
        file.mesh(triangle)
    with pytest.raises(InputError, match="unpacks to over 10 MB"):
        read(file.save(tmp_path / "b.glb"))


def test_whole_numbers_may_be_written_with_a_point(tmp_path):
    path = cube(RED).save(tmp_path / "a.gltf")
    path.write_text(json.dumps(json.loads(path.read_text(), parse_int=float)))
    assert only_surface(path).material.picture.data == RED


def test_a_folder_with_one_model_stands_for_it(tmp_path):
    closed_room().save(tmp_path / "export/room.glb")
    assert read(tmp_path).triangle_count == 72
    closed_room().save(tmp_path / "other.gltf")
    with pytest.raises(InputError, match="There are 2 models here"):
        read(tmp_path)
