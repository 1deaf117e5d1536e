import os
import shutil

import pytest

from workbench import Project
from workbench.errors import InputError
from workbench.project import own_projects


@pytest.fixture(autouse=True)
def own_folders(tmp_path, monkeypatch):
    monkeypatch.setattr(own_projects, "user_folder", lambda: tmp_path / "data")
    monkeypatch.setenv("WORKBENCH_PROJECTS", str(tmp_path / "projects"))


@pytest.mark.parametrize("name", ["Café: playtest", "../outside", "CON", "a/b", "~", "x" * 190])
def test_any_name_makes_a_project_inside_the_projects_folder(name, tmp_path):
    project = own_projects.create_named(f" {name} ")
    assert project.path.parent == tmp_path / "projects"
    assert Project.open(project.path).title == name


def test_a_name_that_is_empty_or_taken_is_refused_and_nothing_is_lost():
    own_projects.create_named("mine").add_attitude("interest", ["low", "high"])
    with pytest.raises(InputError, match="needs a name"):
        own_projects.create_named("  ")
    with pytest.raises(InputError, match="Choose another name"):
        own_projects.create_named("mine")
    assert "interest" in Project.open(own_projects.typed_project("mine")).attitudes


def test_recent_projects_are_listed_latest_first_while_they_exist(tmp_path):
    keys = {}
    for age, name in enumerate(["new", "moved", "forgotten", "old"]):
        keys[name] = own_projects.remember(own_projects.create_named(name).path, name)
        os.utime(tmp_path / "data/recent" / f"{keys[name]}.json", (1000 - age, 1000 - age))
    (tmp_path / "data/recent/damaged.json").write_text("[1")
    shutil.move(tmp_path / "projects/moved", tmp_path / "elsewhere")
    own_projects.forget(keys["forgotten"])

    assert [project.title for project in own_projects.recent_projects()] == ["new", "old"]
    assert own_projects.recent_path(keys["old"]) == tmp_path / "projects/old"
    assert Project.open(tmp_path / "projects/forgotten").title == "forgotten"
    for key in (keys["moved"], str(tmp_path / "elsewhere")):
        with pytest.raises(InputError, match="no longer among your recent projects"):
            own_projects.recent_path(key)


@pytest.mark.parametrize("typed", ["{}", ' "{}" ', "'{}/'", "{}/project.sqlite"])
def test_a_folder_is_found_as_people_paste_it(typed, tmp_path):
    path = Project.create(tmp_path / "my study").path
    assert own_projects.typed_project(typed.format(path)) == path


def test_a_path_that_holds_no_project_is_explained(tmp_path):
    (tmp_path / "sent.zip").touch()
    for typed, message in [("", "Type or paste"), ("sent.zip", "Unzip"), (".", "no project")]:
        with pytest.raises(InputError, match=message):
            own_projects.typed_project(typed and str(tmp_path / typed))


@pytest.mark.parametrize(
    ("login", "hub_user", "name"),
    [("root", "", "designer"), ("ada", "", "ada"), ("jovyan", "ada", "ada")],
)
def test_labels_go_under_a_persons_name_and_never_a_machines(
    login, hub_user, name, sample, monkeypatch
):
    monkeypatch.setenv("LOGNAME", login)
    monkeypatch.setenv("JUPYTERHUB_USER", hub_user)
    sample.label("P01_S1", "restlessness", 0, 5, "calm")
    assert [span.annotator for span in sample.spans("restlessness")] == [name]


def test_someone_who_has_labelled_as_root_stays_one_annotator(sample, monkeypatch):
    monkeypatch.setenv("LOGNAME", "root")
    sample.label("P01_S1", "restlessness", 0, 5, "calm", annotator="root")
    assert sample.undo() and not sample.spans("restlessness")
    assert sample.redo() and sample.spans("restlessness")
    sample.label("P01_S1", "restlessness", 10, 15, "calm")
    assert {span.annotator for span in sample.spans("restlessness")} == {"root"}


@pytest.mark.parametrize(("hub_user", "name"), [("", "designer"), ("ada", "ada")])
def test_a_label_under_a_system_login_does_not_rename_other_people(
    hub_user, name, sample, monkeypatch
):
    monkeypatch.setenv("LOGNAME", "jovyan")
    sample.label("P01_S1", "restlessness", 0, 5, "calm", annotator="designer")
    sample.label("P01_S1", "restlessness", 10, 15, "calm", annotator="jovyan")
    monkeypatch.setenv("JUPYTERHUB_USER", hub_user)
    sample.label("P01_S1", "restlessness", 20, 25, "calm")
    assert sample.spans("restlessness")[-1].annotator == name


def test_ratings_that_were_stored_under_a_hubs_machine_login_can_still_be_undone(
    sample, monkeypatch
):
    monkeypatch.setenv("LOGNAME", "jupyter-ada")
    monkeypatch.setenv("JUPYTERHUB_USER", "ada")
    character = sample.teach("shy")
    character.rate(character.next(), 5, annotator="jupyter-ada")
    assert character.undo() and character.rating_count == 0
