"""Makes docs/reference/python.md from the signatures and docstrings of the public interface."""

import inspect
import re
import sys
from collections.abc import Iterator
from functools import cached_property
from textwrap import dedent, fill, indent
from typing import Any

import workbench.characters.teaching
import workbench.project.characters.taught_character
import workbench.simulation.study
import workbench.ui
from docs.scripts.markdown import link, with_manual_links

TASKS = {
    "Read and build recordings": "read_recording inspect_logs Inspection Recording Actor Track "
    "Event simulate_study Study",
    "Read what an import or an edit did": "ImportReport LabelPreview Span LabelChange Agreement "
    "Erasure Restoration",
    "Use a trained model": "Model CorrectionEffect RoomCheck LearningCurve",
    "Compare models": "Contender Comparison DetectorScore EventScore ScaleScore Verdict",
    "Run a model live": "Stream Reading Server Capture play Trigger Score GazeStyle Gaze "
    "PackageReport",
    "Add your own features and recipes": "register_features Scene Body Part feature_set "
    "FeatureSet register_recipe Recipe Run Fitted",
    "Read levels, avatars, videos and zones": "Level Avatar AvatarRig Video Zone ZoneMeasures",
    "Teach a character": "TaughtCharacter Step Learned MissingClips make_learner Learner",
    "Run an audience": "VirtualAudience LiveAudience HeadTurn",
    "Show widgets in a notebook": "Session Replay Timeline Plot link_playback RecordingList "
    "SuggestionQueue TrainPanel Scores",
    "Show whole pages in a notebook": "Import Record Studio Compare Live Crowd Teach Audience",
    "Handle errors": "WorkbenchError Cancelled",
    "Look inside a model": "Decision EventPicker Detection CompactFeatures Mirror",
}
"""The sections that follow those of `Project`, each with its classes and functions."""

_PACKAGES = (workbench, workbench.ui, workbench.characters.teaching, workbench.simulation.study)
_INTRODUCTION = """# Python reference

This page lists every public class and function. `help()` shows the same text. To learn by example,
start with [Work from Python](../guides/python.md) or [Work in a notebook](../guides/notebooks.md).

The public interface is what `workbench`, `workbench.ui` and `workbench.characters.teaching` export,
the function `workbench.simulation.study.simulate_study`, and the objects that all these return.
Other modules may change. A project's `recordings`, `attitudes` and `models` are public only as
read-only mappings. For a level or an avatar, only the attributes that the guides name are public.

A mistake raises a subclass of `WorkbenchError`, whose message says what to do. Warnings, such as
that a damaged recording was skipped, go to the logger called `workbench`.

| Term | Meaning |
|---|---|
| Actor | A person in a recording, or the virtual character. |
| Annotator | A person who makes labels. |
| Attitude | A thing to detect, such as engagement. It has values, such as `low` and `high`. |
| Batch | A group of recordings that were made with one set-up. |
| Channel | A logged value other than a pose, such as a heart rate. |
| Cue | A group of related features, such as all the features that describe distance. |
| Feature | A number that is computed for every frame and given to a model. |
| Fold | A group of people who are kept out of one training, in order to score its model. |
| Model frame | One step at the project's frame rate, which is 10 a second by default. |
| Plain table | The workbench's own [table of poses](formats.md). |
| Recipe | A [way to train](methods.md#recipes) a model. |
| Span | A stretch of time that has one label. |
| Stage | The part of a study or a game that a recording is from, such as a tutorial. |
| The paper | The [research paper](methods.md) on which the workbench's detectors are based. |
| Unseen people | People whom a model was not trained on. |
| `[frames, 3]` | The shape of an array. This array has one row for each frame, and 3 columns. |"""
_NEVER_CALLED = ("Model", "WorkbenchError", "Cancelled")
_HEADINGS = {"Args": "Arguments", "Attributes": "Attributes"}


def blocks() -> Iterator[str]:
    """Yield the page's headings, paragraphs, lists and code."""
    project = workbench.Project
    # The comments that divide the class into subjects are the headings of its methods.
    _, *parts = re.split(r"# ---- (.*) ----", inspect.getsource(project))
    members = _members(project)
    subjects = {
        title: [name for name in members if re.search(rf"^    (def )?{name}\b ?[(=]", code, re.M)]
        for title, code in zip(parts[::2], parts[1::2], strict=True)
    }
    yield _INTRODUCTION
    rows = [
        f"| {link(title)} | {', '.join(link(f'Project.{n}', f'`{n}`') for n in names)} |"
        for title, names in subjects.items()
    ]
    yield "\n".join([f"| Subject | Methods of {link('Project')} |", "|---|---|", *rows])
    rows = [
        f"| {link(task)} | {', '.join(link(_title(n), f'`{n}`') for n in names.split())} |"
        for task, names in TASKS.items()
    ]
    yield "\n".join(["| Task | Other classes and functions |", "|---|---|", *rows])
    yield "## Project"
    yield from _entry("", project)
    shown: dict[Any, str] = {}
    for title, names in subjects.items():
        yield f"## {title}"
        for name in names:
            yield f"### Project.{name}"
            if first := shown.get(members[name]):
                yield f"This is an earlier name of {link(first, f'`{first}`')}."
            else:
                shown[members[name]] = f"Project.{name}"
                yield from _entry(name, members[name])
    for task, listed in TASKS.items():
        yield f"## {task}"
        for name in listed.split():
            yield from _class_or_function(name, shown)


def _find(name: str) -> Any:
    """Return the class or function that has this name. No two classes share a name."""
    modules = [module for path, module in sys.modules.items() if path.startswith("workbench.")]
    things = (vars(module).get(name) for module in (*_PACKAGES, *modules))
    return next(t for t in things if getattr(t, "__module__", "").startswith("workbench"))


def _title(name: str) -> str:
    """Return the heading of a class or a function."""
    return f"{'class' if name[0].isupper() else 'function'} {name}"


def _members(cls: type) -> dict[str, Any]:
    """Return the public methods and properties of a class, without those of other libraries."""
    ours = [base for base in cls.__mro__ if base.__module__.startswith("workbench")]
    kinds = (property, cached_property, classmethod, staticmethod)
    return {
        name: member
        for base in ours
        for name in vars(base)
        if not name.startswith("_") and name != "set_state"
        if isinstance(member := inspect.getattr_static(cls, name), kinds)
        or inspect.isfunction(member)
    }


def _class_or_function(name: str, shown: dict[Any, str]) -> Iterator[str]:
    """Describe one name. A method that is in `shown` already gets only a link."""
    thing = _find(name)
    homes = [p.__name__ for p in _PACKAGES if name in getattr(p, "__all__", ["simulate_study"])]
    yield f"### {_title(name)}"
    yield from _entry(f"{homes[0]}.{name}" if homes and name not in _NEVER_CALLED else "", thing)
    members = _members(thing) if inspect.isclass(thing) else {}
    inherited = [shown[member] for member in dict.fromkeys(members.values()) if member in shown]
    if shared := [link(heading, f"`{heading.partition('.')[2]}`") for heading in inherited]:
        yield f"`{name}` also has {', '.join(shared)}."
    for attribute, member in members.items():
        if member not in shown:
            shown[member] = f"{name}.{attribute}"
            yield f"#### {shown[member]}"
            yield from _entry(attribute, member)


def _entry(name: str, thing: Any) -> Iterator[str]:
    """Describe a class, function or property. A class that users never call has no `name`."""
    thing = getattr(thing, "__func__", thing)
    if name and callable(thing):
        call = f"{name}{_arguments(thing)}"
        yield f"```python\n{fill(call, 100, subsequent_indent='    ')}\n```"
    yield from _docstring(inspect.getdoc(thing) or "", with_arguments=bool(name))
    returned = str(getattr(thing, "__annotations__", {}).get("return", ""))
    listed = " ".join(TASKS.values()).split()
    if kinds := [kind for kind in listed if kind in re.findall(r"\b[A-Z]\w+", returned)]:
        yield f"See {' and '.join(link(_title(kind), f'`{kind}`') for kind in kinds)}."


def _arguments(function: Any) -> str:
    """Write the arguments without their types, whose text differs between Python versions."""
    signature = inspect.signature(function.__init__ if inspect.isclass(function) else function)
    plain = [
        parameter.replace(annotation=parameter.empty)
        for name, parameter in signature.parameters.items()
        if name not in ("self", "cls") and not name.startswith("_")
    ]
    return re.sub(r"<function .*? at \w+>|<factory>", "...", str(inspect.Signature(plain)))


def _docstring(text: str, with_arguments: bool) -> Iterator[str]:
    """Turn a docstring in Google's style into Markdown."""
    summary, *sections = re.split(r"^(\w+):\n((?:    .*\n|\n)+)", f"{text}\n", flags=re.M)
    yield from filter(None, [with_manual_links(summary.strip())])
    for title, body, after in zip(sections[::3], sections[1::3], sections[2::3], strict=True):
        body = dedent(body).strip()
        if title == "Args" and not with_arguments:
            continue
        if title == "Example":
            yield f"```python\n{re.sub(r'(?m)^(>>>|[.]{3}) ', '', body)}\n```"
        elif title in _HEADINGS:
            items = re.sub(r"(?m)^  ([*\w]+):", r"- `\1`:", indent(body, "  "))
            yield f"**{_HEADINGS[title]}**\n\n{with_manual_links(items.replace(' ' * 6, '  '))}"
        else:
            yield f"**{title}:** {with_manual_links(body)}"
        yield from filter(None, [with_manual_links(after.strip())])
