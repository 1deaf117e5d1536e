import json
from dataclasses import asdict

import numpy as np
import pytest
from numpy.testing import assert_allclose
from scipy.spatial.transform import Rotation

from workbench.motion import angles
from workbench.simulation.gestures import GAZE


@pytest.mark.parametrize("yaw", [-3, -0.5, 0, 2])
def test_a_yaw_survives_a_quaternion_and_a_direction(yaw):
    quaternion = angles.yaw_quaternion(yaw)
    ahead = Rotation.from_quat([quaternion]).apply([0, 0, -1])
    assert angles.quaternion_yaw(quaternion) == pytest.approx(yaw)
    assert_allclose(angles.direction_angles(ahead + np.array([0, 1, 0])), [[yaw, np.pi / 4]])


def test_angles_wrap_in_radians_and_in_degrees():
    assert angles.wrap_angle(1.5 * np.pi) == pytest.approx(-0.5 * np.pi)
    assert_allclose(angles.wrap_angle(np.array([190, -190, 725]), 180), [-170, 170, 5])


def test_the_scripted_gaze_can_be_sent_as_json():
    assert json.loads(json.dumps(asdict(GAZE)))["pointing_yaw"] == [-1.4, 0.4]
