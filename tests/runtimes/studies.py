"""Small projects of real recordings, with the models that the runtimes are tested on."""

from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from benchmarks.cafe import ATTITUDE, REAL_DATA
from workbench import Actor, Event, Project, Recording, Track
from workbench.games.model_file import model_file
from workbench.motion.axes import AXES
from workbench.motion.resampling import Resampler

QUICKLY = {"cloning_steps": 40, "rounds": 1}
"""Settings with which the paper's recipes train in a moment."""


class Studies:
    """Builds each project when it is first needed."""

    def __init__(self, folder):
        self.folder, self._count = folder, 0

    def file_of(self, model, axes="unity", rules=(), gaze=None):
        self._count += 1
        path = self.folder / f"detector-{self._count}.json"
        path.write_bytes(model_file(model, AXES[axes], rules, gaze).data)
        return path

    @cached_property
    def cafe(self):
        return self._real_project("cafe", 6, axes="unity")

    @cached_property
    def quick(self):
        return self.cafe.train(ATTITUDE)

    @cached_property
    def quick_file(self):
        return self.file_of(self.quick)

    @cached_property
    def visit(self):
        """Half a minute in the café, in which hands come and go and the labels change."""
        spans = pd.DataFrame(self.cafe.spans(ATTITUDE))
        changes = spans[spans.start < 30].groupby("recording").size()
        for name in changes.sort_values(ascending=False).index:
            recording = excerpt(self.cafe.recordings[name], 30)
            if 0.2 < recording.actors["user"].parts["right_hand"].tracked.mean() < 0.9:
                return recording
        raise AssertionError("No recording loses a hand.")

    @cached_property
    def gestures(self):
        return self._real_project("gestures", 3, rate=15)

    @cached_property
    def crowd(self):
        return self._real_project("crowd", 2, rate=0.3333333333, axes="unity")

    @cached_property
    def reception(self):
        return Project.create(self.folder / "reception", sample="reception")

    @cached_property
    def signals(self):
        """The café, with made-up signals that say something of its labels."""
        project = Project.create(self.folder / "signals")
        names = [self.visit.name, *(n for n in self.cafe.recordings if n != self.visit.name)][:3]
        project.add_recordings(self._with_signals(self.cafe.recordings[n]) for n in names)
        labels = pd.read_csv(REAL_DATA / "cafe/labels.csv")
        project.import_labels(labels[labels.recording.isin(names)])
        return project

    def _with_signals(self, recording):
        random, time, user = np.random.default_rng(0), recording.time, recording.actors["user"]
        high = np.zeros(len(time))
        for span in self.cafe.spans(ATTITUDE, recording=recording.name):
            high[(time >= span.start) & (time < span.end)] = span.value == "high"
        rarely = np.where(random.random(len(time)) < 0.15, 1, np.nan)
        looks = random.random(len(time)) < 0.2 + 0.6 * high
        velocity = np.gradient(user.parts["head"].position, time, axis=0)
        channels = {
            "Heart_Rate": (70 + 15 * high + random.normal(0, 3, len(time))) * rarely,
            "looked_at=waiter": np.where(looks, rarely, np.nan),
            "looked_at=menu": np.where(looks, np.nan, rarely),
            "trigger_l": random.random(len(time)) * high,
            "TriggerR": random.random(len(time)) * rarely,
            "height": np.full(len(time), 1.9),
            **{f"velocity_{axis}": velocity[:, n] for n, axis in enumerate("xyz")},
        }
        rung = time[random.random(len(time)) < 0.02 + 0.1 * high]
        actor = Actor({**user.parts, "gaze": user.parts["head"]}, channels)
        return replace(
            recording,
            actors={**recording.actors, "user": actor},
            events=tuple(Event(at, "bell v1.2 rung", "user") for at in rung.tolist()),
            metadata={"participant": recording.name},
        )

    def _real_project(self, name, count, rate=10, **options):
        project, source = Project.create(self.folder / name, rate=rate), REAL_DATA / name
        files = sorted((source / "recordings").iterdir())
        project.import_recordings(files[:: len(files) // count][:count], **options)
        labels = pd.read_csv(source / "labels.csv")
        project.import_labels(labels[labels.recording.isin(list(project.recordings))])
        return project


def excerpt(recording, seconds):
    return at_rows(recording, np.flatnonzero(recording.time <= seconds))


def at_rows(recording, rows):
    """Return a recording with only these rows, of which the first must be 0."""
    return _changed(
        recording,
        recording.time[rows],
        lambda track: Track(track.position[rows], track.rotation[rows]),
        lambda values: np.asarray(values)[rows],
    )


def at_times(recording, times):
    """Return a recording as a game with these frame times would have seen it."""
    resampler = Resampler.between(recording.time, times)
    return _changed(recording, times, resampler.track, resampler.channel)


def _changed(recording, time, new_track, new_channel):
    actors = {
        name: Actor(
            {part: new_track(track) for part, track in actor.parts.items()},
            {channel: new_channel(values) for channel, values in actor.channels.items()},
        )
        for name, actor in recording.actors.items()
    }
    events = tuple(event for event in recording.events if event.time <= time[-1])
    return Recording(recording.name, time, actors, events, recording.metadata)
