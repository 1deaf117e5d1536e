"""The contract between Python and the browser, read from the annotations in `workbench.ui`.

`python -m tests.ui.contract` writes it as TypeScript, for tsc to check the JavaScript against.
`mismatches` checks real messages against it, including those whose fields mypy cannot see.
"""

import ast
import dataclasses
import inspect
import json
import re
import sys
import textwrap
from collections.abc import Mapping, Sequence
from functools import cache
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, Unpack, get_args, get_origin, get_type_hints, is_typeddict

import traitlets

import workbench.ui.dashboard  # noqa: F401 (This defines every widget class.)
from workbench.ui.bridge.browser import View
from workbench.ui.bridge.observable import Observable
from workbench.ui.bridge.shared_state import SharedState, handler_names
from workbench.ui.bridge.traits import Synced

DECLARATIONS = Path(__file__).parents[2] / "widgets/src/kernel/messages.d.ts"
COMMAND = "python -m tests.ui.contract"
_SCALARS = {
    str: "string",
    int: "number",
    float: "number",
    bool: "boolean",
    bytes: "DataView<ArrayBuffer>",
    NoneType: "null",
    Any: "any",
}
_SCALAR_TRAITS = {traitlets.Unicode: str, traitlets.Int: int, traitlets.Bool: bool}


@cache
def _names_in(module):
    """Return a module's names, with those that it imports only under TYPE_CHECKING."""
    names = dict(vars(sys.modules[module]))
    for node in ast.parse(inspect.getsource(sys.modules[module])).body:
        if isinstance(node, ast.If) and ast.unparse(node.test) == "TYPE_CHECKING":
            exec("\n".join(map(ast.unparse, node.body)), names)
    return names


@cache
def _hints(owner):
    return get_type_hints(owner, localns=_names_in(owner.__module__))


def _fields(shape):
    """Return the type of each field of a TypedDict or dataclass, and whether it is required."""
    if is_typeddict(shape):
        return {name: (t, name in shape.__required_keys__) for name, t in _hints(shape).items()}
    return {field.name: (_hints(shape)[field.name], True) for field in dataclasses.fields(shape)}


def _is_record(hint):
    return is_typeddict(hint) or dataclasses.is_dataclass(hint)


def _parts(hint):
    """Return a type's origin and arguments. Unions and the kinds of sequence have one each."""
    origin, args = get_origin(hint), get_args(hint)
    if hasattr(hint, "_fields"):
        return tuple, tuple(_hints(hint).values())
    if origin is Sequence or (origin is tuple and args[-1] is ...):
        return list, args[:1]
    return {UnionType: Union, Mapping: dict}.get(origin, origin), args


def request_types(state_class, name):
    """Return a request's arguments, as `_fields` does, and the type of its result.

    The key `**` has the type of any further arguments.
    """
    handler = getattr(state_class, handler_names(state_class)[name])
    hints, details = _hints(handler), {}
    for key, parameter in inspect.signature(handler).parameters.items():
        if get_origin(hints.get(key)) is Unpack:
            details |= _fields(*get_args(hints[key]))
        elif parameter.kind is parameter.VAR_KEYWORD:
            details["**"] = hints[key], False
        elif key not in ("self", "data"):
            details[key] = hints[key], parameter.default is parameter.empty
    return details, hints["return"]


def trait_type(trait):
    """Return the `T` of a trait that was declared as `Synced[T]`."""
    return get_args(trait.__orig_class__)[0]


def mismatches(value, hint, path):
    """Return a message for each place where plain data differs from its type.

    A record may have more fields than are declared, since the browser reads only those.
    """
    origin, args = _parts(hint)
    if origin is Union:
        return min((mismatches(value, option, path) for option in args), key=len)
    if _is_record(hint) and isinstance(value, dict):
        fields = _fields(hint)
        if missing := [
            key for key, (_, required) in fields.items() if required and key not in value
        ]:
            return [f"{path} lacks {missing}"]
        items = [(key, value[key], t) for key, (t, _) in fields.items() if key in value]
    elif origin is dict and isinstance(value, dict):
        items = [(key, item, args[1]) for key, item in value.items()]
    elif origin is list and isinstance(value, list):
        items = [(index, item, args[0]) for index, item in enumerate(value)]
    elif origin is tuple and isinstance(value, list) and len(value) == len(args):
        items = zip(range(len(args)), value, args, strict=True)
    elif (origin is Literal and value in args) or (
        hint in _SCALARS
        and (hint is Any or isinstance(value, {float: int | float}.get(hint, hint)))
    ):
        return []
    else:
        return [f"{path} is {value!r:.60}, not {hint}"]
    return [text for key, item, t in items for text in mismatches(item, t, f"{path}.{key}")]


class TypeScriptWriter:
    """Translates Python's types, and collects an interface for each record that they mention."""

    def __init__(self):
        self.records = {}
        self.interfaces = {}

    def type(self, hint):
        origin, args = _parts(hint)
        if origin is Union:
            return " | ".join(dict.fromkeys(map(self.type, args)))
        if origin is Literal:
            return " | ".join(map(json.dumps, args))
        if origin is list:
            return f"({self.type(*args)})[]" if "|" in self.type(*args) else f"{self.type(*args)}[]"
        if origin is tuple:
            return f"[{', '.join(map(self.type, args))}]"
        if origin is dict:
            return f"Record<{self.type(args[0])}, {self.type(args[1])}>"
        return self.interface(hint) if _is_record(hint) else _SCALARS[hint]

    def members(self, fields):
        members = [
            f"[key: string]: {'any' if len(fields) > 1 else self.type(hint)}"
            if key == "**"
            else f"{key}{'' if required else '?'}: {self.type(hint)}"
            for key, (hint, required) in fields.items()
        ]
        return f"{{ {'; '.join(members)} }}" if members else "NoDetails"

    def interface(self, shape):
        name = shape.__name__
        assert self.records.setdefault(name, shape) is shape, f"Two classes are called {name}."
        if name not in self.interfaces:
            self.interfaces[name] = f"export interface {name} {self.members(_fields(shape))}"
        return name

    def trait(self, trait):
        if isinstance(trait, Observable):
            return self.type(trait_type(trait))
        if isinstance(trait, Synced):
            text = self.type(trait_type(trait))
            return f"OrEmpty<{text.removesuffix(' | null')}>" if text.endswith("| null") else text
        if isinstance(trait, traitlets.Enum):
            return self.type(Literal[tuple(trait.values)])
        if isinstance(trait, traitlets.Dict):
            return "Record<string, Reference>"
        if isinstance(trait, traitlets.Instance):
            return f'Reference<"{trait.klass.__name__}">' if _is_ours(trait.klass) else "Reference"
        return self.type(_SCALAR_TRAITS[type(trait)]) + " | null" * trait.allow_none

    def widget(self, widget_class):
        traits = widget_class.class_traits(sync=True)
        own = [f"{name}: {self.trait(t)}" for name, t in traits.items() if _is_ours(t.this_class)]
        lines = [f"  {widget_class.__name__}: {{ traits: {{ {'; '.join(own)} }}; requests: {{"]
        for name in sorted(handler_names(widget_class)):
            details, result = request_types(widget_class, name)
            lines.append(f'    "{name}": [{self.members(details)}, {self.type(result)}];')
        return [*lines[:-1], lines[-1] + " } };"]


def _is_ours(widget_class):
    return widget_class.__module__.startswith("workbench.ui")


def widget_classes():
    """Return every class of view and of shared state, by name."""
    found = [SharedState, View]
    for widget_class in found:
        # anywidget gives each instance a subclass of its own, which has its class's name.
        subclasses = filter(_is_ours, widget_class.__subclasses__())
        found += [one for one in subclasses if one.__name__ != widget_class.__name__]
    return dict(sorted((widget_class.__name__, widget_class) for widget_class in set(found)))


def declarations():
    """Return the text of messages.d.ts."""
    writer = TypeScriptWriter()
    widgets = [line for one in widget_classes().values() for line in writer.widget(one)]
    lines = [
        f"// Written by `{COMMAND}`. Do not edit it: each name here is a Python class,",
        "// whose docstring explains it. A request is a pair of its arguments and its result.",
        'import type { NoDetails, OrEmpty, Reference } from "./contract.js";',
        "export interface Widgets {",
        *widgets,
        "}",
        *(text for _, text in sorted(writer.interfaces.items())),
    ]
    # No-break spaces make a long line wrap only between its fields.
    lines = [re.sub(r"(?<![;{]) ", "\xa0", line) for line in lines]
    wrapper = textwrap.TextWrapper(
        100, subsequent_indent=" " * 8, break_on_hyphens=False, break_long_words=False
    )
    return "".join(wrapper.fill(line) + "\n" for line in lines).replace("\xa0", " ")


if __name__ == "__main__":
    DECLARATIONS.write_text(declarations(), encoding="utf-8")
