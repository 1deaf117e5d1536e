"""Reads a headset and controllers from the Virtual Motion Capture (VMC) protocol."""

from collections.abc import Sequence
from typing import Any

from workbench.live.osc import Malformed
from workbench.live.rows import Numbers

_HEAD, _HAND, _TRUE_SCALE = "/VMC/Ext/Hmd/Pos", "/VMC/Ext/Con/Pos", "/Local"
ADDRESSES = {start + end for start in (_HEAD, _HAND) for end in ("", _TRUE_SCALE)}
_FRESH_SECONDS = 0.25
_SIDE_SMOOTHING = 0.002


class VmcReceiver:
    """Gathers VMC messages into one person's head and hands, in Unity's axes.

    A controller's serial does not say which hand holds it, so each is assigned to the side of the
    head on which it has mostly been.
    """

    def __init__(self) -> None:
        self._hands: dict[str, tuple[float, Numbers, float]] = {}
        self._true_scale_at = -float("inf")

    def take(self, address: str, arguments: Sequence[Any], now: float) -> dict[str, Numbers] | None:
        """Take one message. For a head, return its pose with those of the hands sent lately.

        Messages at true scale take priority over scaled ones. `now` is the wall-clock time.
        """
        serial, *pose = arguments or [None]
        if not isinstance(serial, str) or len(pose) != 7 or any(isinstance(x, str) for x in pose):
            raise Malformed(f"{address} takes a serial and seven numbers.")
        if address.endswith(_TRUE_SCALE):
            self._true_scale_at = now
        elif now - self._true_scale_at < 1:
            return None
        if address.startswith(_HAND):
            if serial not in self._hands and len(self._hands) == 2:
                oldest = min(self._hands, key=lambda name: self._hands[name][0])
                if now - self._hands[oldest][0] < _FRESH_SECONDS:
                    return None
                del self._hands[oldest]
            self._hands[serial] = now, pose, self._hands.get(serial, (0, (), 0.0))[2]
            return None
        return {"head": pose} | self._assign_hands(pose, now)

    def _assign_hands(self, head: Numbers, now: float) -> dict[str, Numbers]:
        """Update each controller's mean side of the `head`, and return the recent hands' poses."""
        x, y, z, w = head[3:]
        right = 1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)
        for serial, (seen, pose, side) in self._hands.items():
            across = sum((a - b) * r for a, b, r in zip(pose, head, right, strict=False))
            if now - seen < _FRESH_SECONDS and abs(across) < 2:
                self._hands[serial] = seen, pose, side + _SIDE_SMOOTHING * (across - side)
        hands = sorted(self._hands.values(), key=lambda hand: hand[2])
        alone_on_the_right = len(hands) == 1 and hands[0][2] > 0
        names = ("left_hand", "right_hand")[alone_on_the_right:]
        pairs = zip(names, hands, strict=False)
        return {name: pose for name, (seen, pose, _) in pairs if now - seen < _FRESH_SECONDS}
