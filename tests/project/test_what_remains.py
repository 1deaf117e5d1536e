"""Several annotators' edits, undo, removal, restore and erasure, against a simple model."""

import shutil
from dataclasses import dataclass

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st
from hypothesis.stateful import (
    RuleBasedStateMachine,
    invariant,
    precondition,
    rule,
    run_state_machine_as_test,
)

from tests.project.folders import database
from tests.recordings import contents, glancing
from workbench import Project

SECONDS = 6
OWNERS = {"Ada_1": "Ada", "Ada_2": "Ada", "Bex_1": "Bex", "Cyd_1": "Cyd"}
ANNOTATORS = ("ann", "bo", "kim")
annotators = st.sampled_from(ANNOTATORS)
stretches = st.lists(st.integers(0, SECONDS), min_size=2, max_size=2, unique=True).map(sorted)


@dataclass
class Step:
    annotator: str
    recording: str
    seconds: range
    value: str | None
    blind: bool
    undone: bool = False


class ProjectMachine(RuleBasedStateMachine):
    """The model keeps each second's labels as a pile, of which the top one is in force."""

    def __init__(self, original, folder):
        super().__init__()
        self.project = Project.open(shutil.copytree(original.path, folder))
        # It stays open throughout, as another tab does, and must see every change.
        self.other_tab = Project.open(folder)
        self.present, self.removed, self.erased = set(OWNERS), set(), set()
        self.steps, self.to_redo = [], {name: [] for name in ANNOTATORS}

    def teardown(self):
        shutil.rmtree(self.project.path)

    def value_at(self, recording, second, annotator=None):
        pile = []
        for step in self.steps:
            if step.recording != recording or second not in step.seconds or step.undone:
                continue
            if annotator not in (None, step.annotator):
                continue
            if step.value:
                pile.append(step)
            else:
                pile = [below for below in pile if step.blind and below.annotator != step.annotator]
        return pile[-1].value if pile else None

    @precondition(lambda self: self.present)
    @rule(
        data=st.data(),
        edits=st.lists(
            st.tuples(annotators, stretches, st.sampled_from(["low", "high", None]), st.booleans()),
            min_size=1,
            max_size=4,
        ),
    )
    def edit(self, data, edits):
        recording = data.draw(st.sampled_from(sorted(self.present)))
        for annotator, stretch, value, blind in edits:
            mark = "blind" if blind else ""
            self.project.label(recording, "mood", *stretch, value, annotator=annotator, mark=mark)
            self.steps.append(Step(annotator, recording, range(*stretch), value, blind))
            self.to_redo[annotator].clear()

    @precondition(lambda self: self.steps)
    @rule(annotator=annotators)
    def undo(self, annotator):
        own = [s for s in self.steps if s.annotator == annotator and s.recording in self.present]
        done = [step for step in own if not step.undone]
        assert len(self.project.undo(annotator)) == len(done[-1:])
        for step in done[-1:]:
            step.undone = True
            self.to_redo[annotator].append(step)

    @precondition(lambda self: any(self.to_redo.values()))
    @rule(data=st.data())
    def redo(self, data):
        annotator = data.draw(st.sampled_from([name for name in ANNOTATORS if self.to_redo[name]]))
        assert self.project.redo(annotator)
        self.to_redo[annotator].pop().undone = False

    @precondition(lambda self: self.present)
    @rule(data=st.data())
    def remove(self, data):
        name = data.draw(st.sampled_from(sorted(self.present)))
        self.project.remove_recordings(name)
        self.present.remove(name)
        self.removed.add(name)
        self.forget_redos()

    @precondition(lambda self: self.removed)
    @rule(data=st.data())
    def put_back(self, data):
        name = data.draw(st.sampled_from(sorted(self.removed)))
        assert self.project.restore_recording(name) == name
        assert self.project.recordings[name].to_frame().equals(recording(name).to_frame())
        self.removed.remove(name)
        self.present.add(name)
        self.forget_redos()

    @precondition(lambda self: self.steps)
    @rule(deleted=st.booleans())
    def damage_and_restore(self, deleted):
        file = database(self.project)
        file.unlink() if deleted else file.write_bytes(file.read_bytes()[:5000])
        assert Project.restore(self.project.path).lost_edits == 0
        self.project = Project.open(self.project.path)

    @precondition(lambda self: len(self.steps) > 3 and len(self.erased) < 2)
    @rule(data=st.data())
    def erase(self, data):
        who = data.draw(st.sampled_from(sorted(set(OWNERS.values()) - self.erased)))
        theirs = {name for name, owner in OWNERS.items() if owner == who}
        done = self.project.erase_participant(who)
        assert set(done.recordings) == theirs
        assert done.edits == sum(step.recording in theirs for step in self.steps)
        self.erased.add(who)
        self.present -= theirs
        self.removed -= theirs
        self.forget_redos()

    def forget_redos(self):
        """Which step a redo takes after the recordings have changed is not promised."""
        for steps in self.to_redo.values():
            steps.clear()

    @invariant()
    def just_what_must_remain_is_there(self):
        for project in (self.project, self.other_tab):
            assert set(project.recordings) == self.present
            assert set(project.removed_recordings()) == self.removed
            for annotator in (None, *ANNOTATORS):
                found = {
                    (span.recording, second): span.value
                    for span in project.spans("mood", annotator=annotator)
                    for second in range(int(span.start), int(span.end))
                }
                assert found == {
                    (name, second): value
                    for name in self.present
                    for second in range(SECONDS)
                    if (value := self.value_at(name, second, annotator))
                }
        files = contents(self.project.path)
        assert sum(f.suffix == ".parquet" for f in files) == len(self.present | self.removed)
        assert not any(f"{who}_".encode() in data for who in self.erased for data in files.values())


def recording(name):
    return glancing(name, list(OWNERS).index(name), seconds=SECONDS, participant=OWNERS[name])


def test_whatever_people_do_just_what_must_remain_is_there(tmp_path):
    original = Project.create(tmp_path / "original")
    original.add_recordings(map(recording, OWNERS))
    original.add_attitude("mood")
    run_state_machine_as_test(
        lambda: ProjectMachine(original, tmp_path / "study"),
        settings=settings(
            max_examples=20, stateful_step_count=20, suppress_health_check=[HealthCheck.too_slow]
        ),
    )
