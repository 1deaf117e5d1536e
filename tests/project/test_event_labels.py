"""Moments and watched time: editing, agreement, merging, importing and exporting."""

import pandas as pd
import pytest

from tests.gestures import MOMENTS, mark_gestures, marks
from workbench import Project
from workbench.errors import InputError


def test_watched_time_lies_beneath_moments_whichever_comes_first(gestures):
    gestures.label("P4", "gesture", 5, 5, "nod")
    gestures.label("P4", "gesture", 0, 10, "none")
    gestures.label("P4", "gesture", 7, 7, "wave")
    expected = [(0, 10, "none"), (5, 5, "nod"), (7, 7, "wave")]
    assert marks(gestures, "P4") == marks(Project.open(gestures.path), "P4") == expected


def test_a_moment_can_be_changed_moved_and_removed_and_each_is_undone(gestures):
    before = marks(gestures, "P1")
    gestures.label("P1", "gesture", 4, 4, "wave", annotator="me")
    gestures.edit("P1", "gesture", [(8, 8, None), (8.5, 8.5, "shake")], annotator="me")
    gestures.label("P1", "gesture", 12, 12, None, annotator="me")
    assert [(s, v) for s, e, v in marks(gestures, "P1") if s == e][:3] == [
        (4, "wave"),
        (8.5, "shake"),
        (16, "nod"),
    ]
    for _ in range(3):
        gestures.undo("me")
    assert marks(gestures, "P1") == before


def test_only_an_event_attitude_has_moments_and_its_kind_stays(gestures):
    gestures.add_attitude("mood")
    with pytest.raises(InputError, match="only an attitude of the kind event"):
        gestures.label("P1", "mood", 3, 3, "high")
    with pytest.raises(InputError, match="must end after it starts"):
        gestures.label("P1", "gesture", 3, 3, "none")
    with pytest.raises(InputError, match="cannot change from event to state"):
        gestures.change_attitude("gesture", kind="state")
    gestures.change_attitude("gesture", values=["yes", "no", "hello", "bow"], sided=True)
    assert gestures.attitudes["gesture"].values == ("none", "yes", "no", "hello", "bow")


@pytest.mark.parametrize("ending", ["csv", "eaf"])
def test_exported_moments_come_back_as_an_event_attitude(gestures, tmp_path, ending):
    gestures.export_labels(file := tmp_path / f"P1.{ending}", recording="P1")
    other = Project.create(tmp_path / "other")
    other.add_recordings([gestures.recordings["P1"]])
    other.import_labels(file)
    assert other.attitudes["gesture"].kind == "event"
    assert marks(other, "P1") == marks(gestures, "P1")
    assert other.import_labels(file).added == 0


POINTS = {
    "P4.txt": "4.0\t4.0\tnod\n8.0\t8.0\tshake\n",
    "P4.TextGrid": 'File type = "ooTextFile"\nObject class = "TextGrid"\n0\n30\n<exists>\n1\n'
    '"TextTier"\n"moves"\n0\n30\n2\n4\n"nod"\n8\n"shake"\n',
    "P4.tsv": "Observation id\tSubject\tBehavior\tBehavior type\tStart (s)\tStop (s)\n"
    "P4\t\tnod\tPOINT\t4.0\t4.0\nP4\t\tshake\tPOINT\t8.0\t8.0\n",
}


@pytest.mark.parametrize("name", POINTS)
def test_other_tools_points_are_moments_and_say_nothing_of_what_was_watched(
    gestures, tmp_path, name
):
    (tmp_path / name).write_text(POINTS[name])
    report = gestures.import_labels(tmp_path / name, attitude="moves")
    assert marks(gestures, "P4", "moves") == [(4, 4, "nod"), (8, 8, "shake")]
    assert gestures.attitudes["moves"].kind == "event"
    assert "which time was watched" in " ".join([*report.notes, *report.warnings])
    gestures.import_labels(tmp_path / name, attitude="moves", gaps="low-throughout")
    assert marks(gestures, "P4", "moves")[0] == (0, 30, "none")


def test_annotators_agree_on_marks_that_are_a_little_apart(gestures):
    mark_gestures(gestures, "P1", "second", late=0.2)
    assert gestures.agreement("gesture").pairs.same.tolist() == [1]
    gestures.label("P1", "gesture", 28, 28, "nod", annotator="second")
    agreement = gestures.agreement("gesture")
    assert agreement.pairs.same.tolist() == [pytest.approx(6 / 7)]
    assert agreement.differences.start.tolist() == [27]


def test_one_gesture_that_two_people_marked_is_scored_once(gestures):
    mark_gestures(gestures, "P1", "second", late=0.2)
    score = gestures.compare("gesture").scores["quick"]
    assert score.counts["marked"] == 3 * len(MOMENTS)


def test_a_copys_moments_are_merged_and_can_be_merged_again(gestures, copy_of):
    copy = copy_of(gestures)
    mark_gestures(copy, "P4", "guest")
    copy.label("P1", "gesture", 28, 28, "wave", annotator="guest")
    for _ in range(2):
        gestures.merge_labels(copy.path)
        assert [marks(gestures, name) for name in ("P1", "P4")] == [
            marks(copy, name) for name in ("P1", "P4")
        ]


def test_a_table_of_moments_makes_an_event_attitude(gestures):
    rows = [("P4", "bows", 0, 20, "None"), ("P4", "bows", 3, 3, "bow")]
    gestures.import_labels(
        pd.DataFrame(rows, columns=["recording", "attitude", "start", "end", "value"])
    )
    assert marks(gestures, "P4", "bows") == [(0, 20, "none"), (3, 3, "bow")]
    assert gestures.label_overview("bows").loc[0, "count bow"] == 1


@pytest.mark.parametrize(
    ("rows", "kind"),
    [
        ("0 10 none, 10 15 some, 15 20 lots, 20 20 lots, 20 30 none", "state"),
        ("0 20 high, 20 20 low", "state"),
        ("1 2 rest, 2 3 stroke, 3 3 stroke, 3 4 rest", "state"),
        ("1 2 nod, 5 6 nod, 20 20 nod", "event"),
        ("0 30 none, 1 9 bow, 20 20 bow", "event"),
        ("0 30 none, 0 0 nod", "event"),
    ],
)
def test_a_slip_among_a_states_spans_is_no_moment(gestures, tmp_path, rows, kind):
    (tmp_path / "P4.txt").write_text(rows.replace(", ", "\n").replace(" ", "\t"))
    report = gestures.import_labels(tmp_path / "P4.txt", attitude="new")
    assert gestures.attitudes["new"].kind == kind
    said = " ".join([*report.notes, *report.warnings])
    assert (kind == "state") == ("a single moment" in said)


def test_points_that_do_not_say_which_event_they_are_are_refused(gestures, tmp_path):
    (file := tmp_path / "P4.txt").write_text("4\t4\t\n8\t8\t\n")
    with pytest.raises(InputError, match="do not say which event of gesture"):
        gestures.import_labels(file, attitude="gesture")
    gestures.add_attitude("bow", kind="event")
    gestures.import_labels(file, attitude="bow")
    assert marks(gestures, "P4", "bow") == [(4, 4, "bow"), (8, 8, "bow")]


def test_two_events_at_one_time_are_reported_as_an_overlap(gestures, tmp_path):
    (file := tmp_path / "P4.txt").write_text("4\t4\tnod\n4\t4\twave\n")
    assert "overlap: 1" in " ".join(gestures.import_labels(file, attitude="gesture").notes)


def test_the_majority_has_one_event_though_nobody_said_what_they_watched(gestures):
    gestures.add_attitude("bow", kind="event")
    for annotator, time in zip("abc", (5, 5.1, 5.2), strict=True):
        gestures.label("P4", "bow", time, time, "bow", annotator=annotator)
    assert gestures.labels("bow", annotator="majority").start.tolist() == [5]


def test_an_event_counts_once_with_another_between_its_marks_or_within_its_span(gestures):
    gestures.label("P4", "gesture", 0, 30, "none")
    for annotator, time, value in (("a", 10, "nod"), ("b", 10.1, "shake"), ("c", 10.2, "nod")):
        gestures.label("P4", "gesture", time, time, value, annotator=annotator)
    gestures.edit("P4", "gesture", [(4, 6, "nod"), (5, 5, "wave")])
    assert marks(gestures, "P4")[:3] == [(0, 30, "none"), (4, 6, "nod"), (5, 5, "wave")]
    score = gestures.compare("gesture").scores["quick"]
    assert score.counts["marked"] == 3 * len(MOMENTS) + 4
