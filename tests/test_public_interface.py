"""`help()` explains every public call: the exported names, and the objects that they return."""

import dataclasses
import inspect
import re
import sys
from functools import cached_property

import pytest

import workbench
import workbench.characters.teaching
import workbench.ui
from docs.scripts import python_reference
from workbench.simulation.study import simulate_study
from workbench.ui.bridge.observable import Observable

PACKAGES = (workbench, workbench.ui, workbench.characters.teaching)
# These properties of a project are public only as read-only mappings.
STORES = ("RecordingStore", "AttitudeStore", "ModelStore")


def is_ours(thing):
    return callable(thing) and getattr(thing, "__module__", "").startswith("workbench")


def classes_returned_by(function):
    """The annotation is read as text, since some name classes that are imported late."""
    names = re.findall(r"\w+", str(inspect.signature(function).return_annotation))
    return [
        thing
        for module_name, module in list(sys.modules.items())
        if module_name.startswith("workbench")
        for name in names
        if inspect.isclass(thing := vars(module).get(name)) and is_ours(thing)
        if name not in STORES
    ]


def public_callables():
    """Map each public function, class and method to its name."""
    waiting = [getattr(package, name) for package in PACKAGES for name in package.__all__]
    waiting.append(simulate_study)
    found = {}
    while waiting:
        thing = waiting.pop()
        if not is_ours(thing) or thing in found:
            continue
        found[thing] = thing.__qualname__
        if not inspect.isclass(thing):
            waiting += classes_returned_by(thing)
            continue
        for name, member in inspect.getmembers_static(thing):
            if name.startswith("_"):
                continue
            if isinstance(member, property | cached_property):
                getter = getattr(member, "fget", None) or member.func
                waiting += classes_returned_by(getter) if is_ours(getter) else []
            elif inspect.isfunction(function := getattr(member, "__func__", member)):
                waiting.append(function)
    return found


def undocumented(thing):
    """List the arguments, and the result, that a docstring leaves out."""
    text = inspect.getdoc(thing) or ""
    if inspect.isclass(thing):
        is_exported = any(getattr(package, thing.__name__, None) is thing for package in PACKAGES)
        if dataclasses.is_dataclass(thing):
            names = [field.name for field in dataclasses.fields(thing)]
        elif is_exported and is_ours(thing.__init__):
            names = list(inspect.signature(thing).parameters)
        else:
            names = []
    else:
        signature = inspect.signature(thing)
        names = [name for name in signature.parameters if name not in ("self", "cls")]
        if signature.return_annotation not in (None, "None"):
            names.append("(Returns|Yields)")
    return [
        name
        for name in names
        if not name.startswith("_") and not re.search(rf"^ *\**{name}:", text, re.MULTILINE)
    ]


def test_every_public_call_documents_its_arguments_and_its_result():
    callables = public_callables()
    assert {"Project.train", "Comparison.to_html", "Studio"} <= set(callables.values())
    gaps = {name: undocumented(thing) for thing, name in callables.items()}
    assert not {name: missing for name, missing in gaps.items() if missing}


def test_the_reference_has_every_public_class_function_and_method_of_a_project():
    page = "\n".join(python_reference.blocks())
    headings = re.findall(r"^#+ (?:class |function )?([\w.]+)$", page, re.MULTILINE)
    # The environment is a Gymnasium one, which `Project.environment` describes.
    names = {name for name in public_callables().values() if "." not in name} - {"ReplayEnv"}
    names |= {f"Project.{name}" for name in vars(workbench.Project) if not name.startswith("_")}
    assert not names - set(headings), "Add these to TASKS in docs/scripts/python_reference.py."


@pytest.mark.parametrize("name", ["Session", "Replay", "Timeline", "Plot"])
def test_a_widgets_docstring_names_its_traits(name):
    widget = getattr(workbench.ui, name)
    traits = [n for n, trait in widget.class_traits().items() if isinstance(trait, Observable)]
    assert "time" in traits
    assert [n for n in traits if not re.search(rf"`{n}`| {n}:", widget.__doc__)] == []


@pytest.mark.parametrize(
    ("docstring", "missing"),
    [
        ("Return the sum of `first` and `second`.", ["first", "second", "(Returns|Yields)"]),
        ("Add.\n\nArgs:\n    first: A number.\n\nReturns:\n    The sum.", ["second"]),
    ],
)
def test_a_docstring_that_leaves_something_out_is_noticed(docstring, missing):
    def add(first, second) -> int: ...

    add.__doc__ = docstring
    assert undocumented(add) == missing
