"""Support for the lesson notebooks: a project to practise on, and a way to check an exercise."""

from collections.abc import Callable
from pathlib import Path

from workbench.project.project import Project
from workbench.project.storage.folder import is_project


def practice(sample: bool | str = True) -> Project:
    """Open your own copy of a simulated sample, which is made beside the notebook on first use.

    Args:
        sample: True for the usual sample, or "reception" for the one with several people.

    Returns:
        The project in the folder `practice`, or `practice-reception`.
    """
    folder = Path("practice" if sample is True else f"practice-{sample}")
    return Project.open(folder) if is_project(folder) else Project.create(folder, sample=sample)


def check(*steps: tuple[Callable[[], object], str]) -> None:
    """Check an exercise, and print that it is right or the hint of the first step that fails.

    Args:
        *steps: Pairs of a test and a hint. A test fails if it returns a false value or raises.

    Example:
        check((lambda: "wary" in project.attitudes, "Add an attitude called wary."))
    """
    for test, hint in steps:
        try:
            if not test():
                return print(f"Not yet. {hint}")
        except Exception as error:
            return print(f"Not yet. {hint}\n({type(error).__name__}: {error})")
    return print("That is right.")
