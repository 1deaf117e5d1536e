"""What a notebook shows of a project and of its results."""

from tests.recordings import glancing, label_glances
from workbench import Contender, Project

MARKUP = "<img src=x onerror=alert(1)>"


def test_every_display_shows_users_text_as_text(tmp_path):
    project = Project.create(tmp_path / "study")
    for number in range(3):
        name = f"{MARKUP}{number}"
        project.add_recordings(
            glancing(name, number, people=(MARKUP,), participant=name, **{MARKUP: 1})
        )
        label_glances(project, name)
    project.change_attitude("engagement", name=MARKUP, values=["<low>", "<high>"])
    model = project.train(MARKUP, recipe="head-angle", name=MARKUP)
    comparison = project.compare(MARKUP, recipes=[Contender("weighted-cues", name=MARKUP)])
    for shown in (project, project.recordings[name], model, comparison):
        html = shown._repr_html_()
        assert "&lt;img src=x" in html and "<img" not in html and "<high>" not in html
    assert "3 recordings of 3 participants, 1.5 minutes" in project._repr_html_()
    figure = comparison.confusion_figure(MARKUP).to_plotly_json()
    assert "<img" not in str(figure) and "<high>" not in str(figure)


def test_an_empty_project_has_a_display(tmp_path):
    assert "0 recordings" in Project.create(tmp_path / "empty")._repr_html_()


def test_the_figures_hold_the_tables_numbers(trained):
    comparison, curve = trained.score("draft-1"), trained.learning_curve("draft-1")
    [cells] = comparison.confusion_figure("majority", recording="P1_S1").data
    matrix = comparison.confusion("majority", recording="P1_S1")
    assert (list(cells.y), list(map(list, cells.text))) == (
        list(matrix.index),
        matrix.values.tolist(),
    )
    [line] = curve.to_figure().data
    assert (list(line.x), list(line.y)) == (curve.minutes, curve.scores)
