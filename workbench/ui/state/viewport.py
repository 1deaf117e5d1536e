"""The pythreejs side of a replay: its scene, camera, lights and renderer."""

import pythreejs as three
import traitlets
from ipywidgets import widget_serialization

from workbench.ui.bridge.browser import SharedState, linked


class Viewport(SharedState):
    """The browser fills `cast` and moves it, so playing sends no messages.

    pythreejs does not hand out three.js itself. `samples` holds one object of each kind that the
    browser builds with, and it takes their constructors.
    """

    renderer = linked(three.Renderer)
    cast = linked(three.Group)
    sun = linked(three.DirectionalLight)
    samples = traitlets.Dict().tag(sync=True, **widget_serialization)

    def __init__(self) -> None:
        camera = three.PerspectiveCamera(position=(4, 4, 6), fov=38, near=0.1, far=200)
        cast, target = three.Group(), three.Object3D()
        shadow = three.DirectionalLightShadow(mapSize=(1536, 1536), radius=1.5)
        sun = three.DirectionalLight(
            "#fff4e4", 0.42, position=(3, 12, 4), target=target, shadow=shadow, castShadow=True
        )
        sky = three.HemisphereLight("#ffffff", "#bdb6ae", 0.7)
        self.scene = three.Scene(children=[sky, sun, target, cast], background=None)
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
            "Mesh": three.Mesh(box, lit),
        }
        super().__init__(renderer=renderer, cast=cast, sun=sun, samples=samples)
        self._parts = [renderer, controls, self.scene, camera, sky, sun, shadow, target, cast]

    def close(self) -> None:
        for widget in [*getattr(self, "_parts", ()), *self.samples.values()]:
            widget.close()
        super().close()
