"""Lists what a timeline shows, as lanes that a figure or an image can draw."""

from itertools import pairwise

import numpy as np

from workbench.ui.state.lane_data import PackedLane
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session
from workbench.ui.state.shown_model import NO_ANSWER


def timeline_lanes(playback: Playback, session: Session | None) -> list[PackedLane]:
    """Return the lanes of the labels, the model, the events and whatever was added."""
    lanes = _session_lanes(session) if session and session.attitude else []
    if events := playback.recording.events if playback.recording else ():
        names = sorted({event.name for event in events})
        moments = [(event.time, event.time, names.index(event.name)) for event in events]
        lanes.append({"name": "Events", "title": "Events", "spans": moments, "values": names})
    return [*lanes, *playback.lanes["shown"]]


def curve_of(lane: PackedLane) -> tuple[np.ndarray, np.ndarray]:
    """Return the times in seconds and the values of a lane's curve, each [frames]."""
    values = np.frombuffer(lane["curve"], np.float32)
    return np.arange(len(values)) / lane["rate"], values


def _session_lanes(session: Session) -> list[PackedLane]:
    values = session.project.attitudes[str(session.attitude)].values

    def spans_lane(title: str, spans: list[tuple[float, float, int]]) -> PackedLane:
        return {"name": title, "title": title, "spans": spans, "values": values}

    labels = [(row["start"], row["end"], row["value"]) for row in session._labels["spans"]]
    lanes = [spans_lane("Labels", labels)]
    if session._model and (now := session._model.get("now")):
        decisions, rate = np.frombuffer(now["decision"], np.int8), now["rate"]
        starts = np.flatnonzero(np.diff(decisions, prepend=NO_ANSWER)).tolist()
        runs = [
            (a / rate, b / rate, int(decisions[a]))
            for a, b in pairwise([*starts, len(decisions)])
            if decisions[a] != NO_ANSWER
        ]
        title = f"Probability of {values[1] if len(values) == 2 else 'the answer'}"
        curve = np.frombuffer(now["probability"], np.float32)
        if (events := now["events"]) is not None:
            title = "Probability of any event"
            runs = [(e["time"], e["time"], e["value"]) for e in events if e["outcome"] != "missed"]
        if levels := now["levels"]:
            title, curve = "Level", np.interp(curve, (0, 1), levels).astype(np.float32)
        lanes.append(spans_lane(f"Model {now['title']}", runs))
        lanes.append({"name": title, "title": title, "curve": curve.tobytes(), "rate": rate})
    return lanes
