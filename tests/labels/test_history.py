"""The history, against a model that repaints every second from scratch."""

from itertools import pairwise

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from workbench.labels.history import Edit, History, HistoryEntry, Subject
from workbench.labels.pieces import UNLABELLED, Piece, values_at

SECONDS = 12
ATTITUDE = 1
ANNOTATORS = ("ann", "bo", "cy")
SUBJECTS = (Subject("take", "left"), Subject("take", "right"))

stretches = st.lists(st.integers(0, SECONDS), min_size=2, max_size=2, unique=True).map(sorted)
changes = st.tuples(st.sampled_from(SUBJECTS), stretches, st.sampled_from([None, 0, 1, 2]))
actions = st.tuples(
    st.sampled_from(ANNOTATORS),
    st.sampled_from(["undo", "redo"]) | st.lists(changes, min_size=1, max_size=2),
)


class Repainter:
    def __init__(self):
        self.steps = []

    def act(self, author, action):
        """Says whether there was anything to do."""
        own = [step for step in self.steps if step["author"] == author]
        undone = [step for step in own if step["state"] == "undone"]
        if action == "undo":
            step = next((s for s in reversed(own) if s["state"] == "done"), {})
        elif action == "redo":
            step = undone[0] if undone else {}
        else:
            for abandoned in undone:
                abandoned["state"] = "abandoned"
            step = {"author": author, "changes": action}
            self.steps.append(step)
        if step:
            step["state"] = "undone" if action == "undo" else "done"
        return bool(step)

    def seconds(self, subject, annotator=None):
        cells = [None] * SECONDS
        for step in self.steps:
            if step["state"] == "done" and annotator in (None, step["author"]):
                for who, (start, end), value in step["changes"]:
                    for second in range(start, end) if who == subject else ():
                        cells[second] = None if value is None else (value, step["author"])
        return cells


def act(history, author, action):
    if action in ("undo", "redo"):
        step = history.next_step(action, author)
        if step is not None:
            history.add(HistoryEntry(history.revision + 1, action, step, author))
        return step is not None
    step = history.revision + 1
    for subject, (start, end), value in action:
        edit = Edit(ATTITUDE, subject, start, end, value, author)
        history.add(HistoryEntry(history.revision + 1, "edit", step, author, edit))
    return True


def seconds(pieces):
    assert all(piece.start < piece.end for piece in pieces)
    assert all(a.end <= b.start for a, b in pairwise(pieces))
    return [
        next(((p.value, p.annotator) for p in pieces if p.start <= second < p.end), None)
        for second in range(SECONDS)
    ]


@settings(max_examples=150)
@given(st.lists(actions, min_size=5, max_size=30))
def test_labels_now_by_annotator_and_at_any_revision_match_repainting(script):
    history, model, earlier = History(), Repainter(), {}
    for author, action in script:
        assert act(history, author, action) == model.act(author, action)
        for subject in SUBJECTS:
            for annotator in (None, *ANNOTATORS):
                pieces = history.pieces(ATTITUDE, subject, annotator=annotator)
                assert seconds(pieces) == model.seconds(subject, annotator)
            earlier[history.revision, subject] = model.seconds(subject)
    for (revision, subject), expected in earlier.items():
        assert seconds(history.pieces(ATTITUDE, subject, revision=revision)) == expected


def test_undo_takes_back_ones_own_edit_from_under_a_colleagues():
    history, subject = History(), SUBJECTS[0]
    act(history, "ann", [(subject, (0, 10), 1)])
    act(history, "bo", [(subject, (4, 6), 0)])
    act(history, "ann", "undo")
    assert [piece[:4] for piece in history.pieces(ATTITUDE, subject)] == [(4, 6, 0, "bo")]
    assert history.next_step("undo", "ann") is None


def test_a_span_has_its_first_frame_and_not_its_last_and_the_rest_is_unlabelled():
    pieces = [Piece(0.1 + 0.2, 0.5, 1, "ann", False, 1), Piece(0.5, 0.61, 0, "ann", False, 2)]
    none = UNLABELLED
    assert values_at(pieces, np.arange(8) / 10).tolist() == [none, none, none, 1, 1, 0, 0, none]
