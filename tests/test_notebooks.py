"""The notebooks run as they are shipped."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient

from tests.recordings import glancing, label_glances, small_project
from workbench import Project
from workbench.resources import resource_folder

BRIEFLY = """
from workbench.detectors.paper.recipes import PAPER_RECIPES
for recipe in PAPER_RECIPES:
    recipe.settings.update(rounds=2, cloning_steps=min(recipe.settings["cloning_steps"], 5))
"""


@pytest.fixture(autouse=True)
def kernel_with_the_workbench(monkeypatch, forked_python):
    for name, value in {"JUPYTER_PREFER_ENV_PATH": "1", **forked_python.environment}.items():
        monkeypatch.setenv(name, value)


def with_batches(folder):
    project = Project.create(folder)
    project.add_recordings(
        glancing(f"P{n}_S{s}", 2 * n + s, participant=f"P{n}", stage=f"S{s}", batch=1 + n % 2)
        for n in range(4)
        for s in (1, 2)
    )
    for name in project.recordings:
        label_glances(project, name)
    return project


@pytest.mark.parametrize(
    ("build", "said"),
    [
        (with_batches, "on batches that the model has not seen"),
        (small_project, "has no batches"),
    ],
)
def test_the_papers_experiment_runs_on_any_project(tmp_path, monkeypatch, build, said):
    monkeypatch.setenv("WORKBENCH_PROJECT", str(build(tmp_path / "project").path))
    notebook = nbformat.read(resource_folder("notebooks") / "paper-experiment.ipynb", 4)
    assert not any(cell.get("outputs") for cell in notebook.cells)
    notebook.cells.insert(0, nbformat.v4.new_code_cell(BRIEFLY))
    NotebookClient(notebook, timeout=300).execute()
    shown = str([cell.get("outputs") for cell in notebook.cells])
    for text in (
        said,
        "printed, on other data",
        "0.834",
        "LSTM by pre-training",
        "the training and the test data",
    ):
        assert text in shown


LESSON_FOLDER = resource_folder("notebooks") / "lessons"


def lessons_in_order():
    """Start at lesson 1, and follow the link in each lesson's last cell."""
    name = "1-the-loop.ipynb"
    for _ in LESSON_FOLDER.glob("*.ipynb"):
        cells = nbformat.read(LESSON_FOLDER / name, 4).cells
        yield name, cells
        if link := re.search(r"\]\((.+?\.ipynb)\)", cells[-1].source):
            name = link[1]


def test_the_lessons_links_lead_through_them_all_in_the_order_of_the_workshop_guide():
    lessons = dict(lessons_in_order())
    assert set(lessons) == {file.name for file in LESSON_FOLDER.glob("*.ipynb")}
    guide = (Path(__file__).parents[1] / "docs/guides/workshops.md").read_text(encoding="utf-8")
    told = [
        re.match(r"# (.+?)\n.*?about (\d+) minutes", c[0].source, re.S) for c in lessons.values()
    ]
    assert re.findall(r"^\| (\d+\. .+?) \| (\d+) \|", guide, re.M) == [one.groups() for one in told]


# By lesson. Each is tried after the exercise's starting point, and before its solution.
LAZY_ANSWERS = {
    "1": [
        'corrected = project.train("engagement", start_from=first)',
        'project.label("P02_S3", "engagement", 60, 70, "high")\n'
        'corrected = project.train("engagement")',
    ],
    "2": [
        'project.label("P01_S1", "pushy", 0, 25, "high")\n'
        'project.label("P01_S1", "pushy", 40, 65, "low")\n'
        'mine = project.train("pushy")',
        "from dataclasses import replace\n"
        'project.add_recordings(replace(project.recordings["P01_S2"], name="own", metadata={}))\n'
        'project.label("own", "pushy", 0, 45, "high")\n'
        'project.label("own", "pushy", 50, 51, "low")\n'
        'mine = project.train("pushy")',
    ],
    "3": [
        'actors = project.recordings["P01_S1"].actors.values()\n'
        'a, b = (actor.parts["head"].position for actor in actors)\n'
        "usual = np.nanmedian(np.linalg.norm(a - b, axis=1))\n"
        'mine = lambda scene: {"apart": 0 * scene.user.head.position[:, :1] + usual}',
    ],
    "4": [
        "objective = lambda r, a: min(r * a, 1.2 if a > 0 else -0.8)",
        "objective = lambda r, a: min(max(r, 0.8), 1.2) * a",
    ],
    "5": ["scores = [scores[0], 0.1, 0.2]"],
    "6": [
        'calm = Trigger("opens_up", "low", 0.8, seconds=5, release=0.5, cooldown=60)',
        'calm = Trigger("opens_up", "high", 0.02, seconds=600, release=0.01, cooldown=0)',
    ],
    "7": ["style = GazeStyle(interest=1)"],
    "8": ["rater = lambda unhappy, low: 3", "rater = lambda unhappy, low: 5 if unhappy else 1"],
    "9": ['plan = {0: "extremely-positive"}'],
    "10": [
        'better = project.train("gesture")',
        'project.label("P07_S1", "gesture", 0, 200, "none")\nbetter = project.train("gesture")\n'
        "project.undo()",
    ],
    "11": [
        'project.import_recordings(logs, axes="openxr")\n'
        "for name in project.recordings:\n"
        "    project.set_recording_metadata(name, participant=name[:3])\n"
        '    project.import_labels(practice().labels("engagement", recording=name))\n'
        'mine = project.train("engagement")',
    ],
    "12": [
        'project.add_object("plant", "plant")\n'
        'mine = project.train("tension", signals="heart_rate", zones="plant")',
    ],
}


def test_each_lessons_check_refuses_lazy_answers_and_accepts_its_solution(tmp_path, sample):
    """They run in order, as a person would take them, in one kernel that is cleared between."""
    sample.path.rename(tmp_path / "practice")
    course, checks = nbformat.v4.new_notebook(), []
    for name, cells in lessons_in_order():
        assert not any(cell.get("outputs") for cell in cells)
        [check] = [cell for cell in cells if "check" in cell.metadata.get("tags", ())]
        [solution] = re.findall(r"```python\n(.*)```", "".join(c.source for c in cells), re.DOTALL)
        sources = [cell.source for cell in cells if cell.cell_type == "code"]
        course.cells += map(nbformat.v4.new_code_cell, sources)
        checks.append((f"{name} as it starts", course.cells[-1], "Not yet"))
        answers = dict.fromkeys(LAZY_ANSWERS[name.split("-")[0]], "Not yet") | {
            solution: "That is right"
        }
        for answer, verdict in answers.items():
            course.cells += map(nbformat.v4.new_code_cell, [answer, check.source])
            checks.append((answer, course.cells[-1], verdict))
        course.cells.append(nbformat.v4.new_code_cell("%reset -f"))
    NotebookClient(
        course, timeout=300, resources={"metadata": {"path": tmp_path}}, store_widget_state=False
    ).execute()
    for answer, cell, verdict in checks:
        assert cell.outputs[0].text.startswith(verdict), answer
        assert "Error" not in cell.outputs[0].text or answer.endswith("starts"), answer


def test_the_example_goes_from_data_frames_to_widgets_and_models_in_short_cells(
    tmp_path, monkeypatch
):
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    notebook = nbformat.read(resource_folder("notebooks") / "own-data.ipynb", 4)
    code = [cell for cell in notebook.cells if cell.cell_type == "code"]
    assert not any(cell.outputs for cell in code)
    assert max(len([*filter(None, cell.source.splitlines())]) for cell in code) < 10
    facts = (
        "print(timeline.lanes, timeline.time, session.model.title, session.selection is not None)\n"
        "print({name: score.f1['high'] > 0.6 for name, score in comparison.scores.items()})"
    )
    notebook.cells.append(nbformat.v4.new_code_cell(facts))
    NotebookClient(notebook, timeout=300, store_widget_state=False).execute()
    said = notebook.cells[-1].outputs[0].text
    assert "('distance', 'bobbing', 'engagement') 60.0 forest True" in said
    assert "'quick': True, 'RandomForestClassifier': True, 'Sequential': True" in said
    assert not [
        output for cell in code for output in cell.outputs if output.get("name") == "stderr"
    ]
