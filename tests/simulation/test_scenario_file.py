import pytest

from workbench.errors import InputError
from workbench.simulation.scenarios.scenario_file import read_scenario, sample_scenario
from workbench.simulation.study import simulate_study


def test_the_sample_has_instructions_and_a_script_that_fits_every_stage():
    scenario = read_scenario(sample_scenario())
    assert [bool(stage.instruction) for stage in scenario.stages] == [False, True, True]
    assert all(scenario.script[-1].end < 0.99 * stage.seconds for stage in scenario.stages)


def test_a_users_own_file_sets_the_names_and_values(small_scenario):
    study = simulate_study(scenario=small_scenario())
    assert study.title == "A small room"
    assert [recording.name for recording in study.recordings] == ["P01_only", "P02_only"]
    assert list(study.attitudes) == ["engagement", "warmth"]
    assert {span.value for span in study.spans} == {"away", "attentive"}


@pytest.mark.parametrize(
    "changes",
    [
        [("seconds = 90", "seconds = 10"), ("end = 9", "end = 30")],
        [("only = 0.4", "only = 0")],
        [("only = 0.4", "only = 1")],
        [("end = 5", "end = 1.01")],
        [("[1.5, 0.75, 0.5]", "[1.5, 2.4, 0.5]")],
        [("[1.5, 0, 0.5]", "[0, 0, 1]"), ("[1, 0.75, 0.6]", "[5, 2, 0.6]"), ("turn = 30", "")],
        [('kind = "table"', 'kind = "rug"')],
    ],
    ids=["short", "never", "always", "brief line", "prop too high", "walled off", "bare"],
)
def test_awkward_scenarios_still_simulate(small_scenario, changes):
    for recording in simulate_study(scenario=small_scenario(*changes)).recordings:
        assert recording.actors["user"].parts["head"].tracked.all()
        assert all(track.tracked.all() for track in recording.actors["character"].parts.values())


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("title =", "titel =", "titel is not a known key. Did you mean 'title'?"),
        ("turn = 30", "color = 3", "furniture[1].color is not a known key. Did you mean 'colour'?"),
        ("seconds = 90", "", "stages[1].seconds is missing. Add it, as a number from 10"),
        ("seconds = 90", 'seconds = "long"', "stages[1].seconds must be a number from 10"),
        ("seconds = 90", "seconds = nan", "stages[1].seconds must be a number from 10"),
        ("[5, 2.5, 5]", "[5, 5]", "room.size must be [width, height, depth] in metres"),
        ("[5, 2.5, 5]", "[500, 250, 500]", "room.size must be from 2 to 20 m"),
        ('"table"', '"tabel"', "furniture[1].kind cannot be 'tabel'. Did you mean 'table'?"),
        ("turn = 30", 'colour = "red"', 'furniture[1].colour must look like "#a0785a"'),
        ("[1.5, 0, 0.5]", "[9, 0, 0.5]", "furniture[1].position is outside the room"),
        ('name = "cup"', 'name = "desk"', "props[1].name is 'desk', which is already in use"),
        ("[0, 2]", "[1.5, 0.5]", "room.entrance leaves no room to stand"),
        ("[0, -1]", "[0, 1.8]", "spots[1].position must be 0.75 m or more from room.entrance"),
        ('point = "cup"', 'point = "hat"', "script[1].point cannot be 'hat'. Choose from: desk"),
        ('point = "cup"', 'point = "cup"\nlook = "cup"', "script[1].look cannot go with point"),
        ("start = 6", "start = 4", "script[2].start is before the previous line ends. Make it 5"),
        ("end = 5", "end = 1", "script[1].end must be later than the line's start"),
        ("only = 0.4", "only = 40", "simulation.engaged.only must be a number from 0 to 1"),
        ("people = 2", "people = 2.5", "simulation.batches[1].people must be a whole number"),
        ('spot = "middle"', 'spot = "midle"', "batches[1].spot cannot be 'midle'. Did you mean"),
        ("[simulation]", '[simulation]\nmissing = ["P03_only"]', "simulation.missing has 'P03"),
        ("engagement =", "interest =", "attitudes.engagement is missing"),
        ('"cold", "mild", ', "", "attitudes.warmth must have two or more values"),
        ("[[stages]]", "[stages]", "stages must be one or more tables, each headed [[stages]]"),
        ("[room]", "[room", "is not valid TOML"),
    ],
)
def test_a_mistake_is_reported_with_the_file_the_key_and_the_fix(small_scenario, old, new, message):
    with pytest.raises(InputError) as caught:
        simulate_study(scenario=small_scenario((old, new)))
    assert "small.toml" in str(caught.value)
    assert message in str(caught.value)


def test_furniture_props_and_a_script_are_optional(small_scenario):
    file = small_scenario()
    file.write_text(file.read_text().partition("[[furniture]]")[0])
    recording = simulate_study(scenario=file).recordings[0]
    assert not (recording.events or recording.context.props or recording.context.subtitles)


def test_a_file_that_cannot_be_read_is_named(tmp_path):
    with pytest.raises(InputError, match=r"Cannot read .*nowhere\.toml"):
        read_scenario(tmp_path / "nowhere.toml")
    (tmp_path / "wide.toml").write_text('title = "x"', encoding="utf-16")
    with pytest.raises(InputError, match="Save it as UTF-8"):
        read_scenario(tmp_path / "wide.toml")
