"""What the lessons share: a project to practise on, and a way to check an exercise."""

from collections.abc import Callable
from pathlib import Path

from workbench.project.project import Project
from workbench.project.storage.folder import is_project


def practice(sample: bool | str = True) -> Project:
    """Your own copy of a simulated sample, beside the notebook. It is made on first use."""
    folder = Path("practice" if sample is True else f"practice-{sample}")
    return Project.open(folder) if is_project(folder) else Project.create(folder, sample=sample)


def check(*steps: tuple[Callable[[], object], str]) -> None:
    """Each step is a test and a hint. The first that fails gives its hint."""
    for test, hint in steps:
        try:
            if not test():
                return print(f"Not yet. {hint}")
        except Exception as error:
            return print(f"Not yet. {hint}\n({type(error).__name__}: {error})")
    return print("That is right.")
