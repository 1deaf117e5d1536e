"""The pythreejs side of a replay: its scene, camera, lights and renderer."""

import numpy as np
import pythreejs as three
import traitlets
from ipywidgets import widget_serialization

from workbench.ui.bridge.shared_state import SharedState
from workbench.ui.bridge.traits import linked


class Viewport(SharedState):
    """The pythreejs objects of one 3D view.

    Attributes:
        scene: The scene, to which users may add objects of their own.
        figures: The group that the browser fills and animates, so that playing sends no messages.
        level: The group that holds the level, which a `LevelState` fills.
        samples: One object of each kind that the browser builds with. The browser takes their
            constructors, because pythreejs does not expose three.js itself.
    """

    renderer = linked(three.Renderer)
    figures = linked(three.Group)
    level = linked(three.Group)
    sun = linked(three.DirectionalLight)
    samples = traitlets.Dict().tag(sync=True, **widget_serialization)

    def __init__(self) -> None:
        camera = three.PerspectiveCamera(position=(4, 4, 6), fov=38, near=0.1, far=200)
        group, level, target = three.Group(), three.Group(name="level"), three.Object3D()
        shadow = three.DirectionalLightShadow(mapSize=(1536, 1536), radius=1.5)
        sun = three.DirectionalLight(
            "#fff4e4", 0.42, position=(3, 12, 4), target=target, shadow=shadow, castShadow=True
        )
        sky = three.HemisphereLight("#ffffff", "#bdb6ae", 0.7)
        self.scene = three.Scene(children=[sky, sun, target, group, level], background=None)
        controls = three.OrbitControls(controlling=camera, maxPolarAngle=1.54, maxDistance=80)
        renderer = three.Renderer(
            self.scene, camera, controls=[controls], antialias=True, alpha=True, clearOpacity=0
        )
        renderer.shadowMap.enabled = True
        box, lit = three.BoxBufferGeometry(), three.MeshLambertMaterial()
        samples = {
            "Box": box,
            "Sphere": three.SphereBufferGeometry(),
            "Cylinder": three.CylinderBufferGeometry(),
            "Plane": three.PlaneBufferGeometry(),
            "Ring": three.RingBufferGeometry(),
            "Lit": lit,
            "Ground": three.MeshPhongMaterial(),
            "Flat": three.MeshBasicMaterial(),
            "Depth": three.MeshDepthMaterial(),
            "DataTexture": three.DataTexture(np.zeros((1, 1, 4), np.uint8)),
            "Mesh": three.Mesh(box, lit),
        }
        super().__init__(renderer=renderer, figures=group, level=level, sun=sun, samples=samples)
        parts = [renderer, controls, self.scene, camera, sky, sun, shadow, target, group, level]
        parts += [renderer.layout, renderer.shadowMap]
        self._cleanups += tuple(part.close for part in reversed([*parts, *samples.values()]))
