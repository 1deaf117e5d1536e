"""Tells torch modules apart by whatever decides how they train, but not by their own weights."""

import hashlib
import inspect
import re
from collections.abc import Mapping
from types import CodeType
from typing import Any

import numpy as np
import torch
from torch import nn

_ADDRESS = re.compile(r" at 0x[0-9a-fA-F]+")
_DEEPEST = 8
_BUILT_IN_ATTRIBUTES = frozenset(vars(nn.Module()))


def checksum(module: nn.Module) -> str:
    """Return a checksum of a module's layers, their options and code, and any frozen weights."""
    parts: list[Any] = [_ADDRESS.sub("", repr(module))]
    for layer in module.modules():
        parts.append({k: v for k, v in vars(layer).items() if _is_option(k, v)})
        own_classes = [kind for kind in type(layer).__mro__[:-1] if not _is_torchs(kind)]
        parts += [[m for m in vars(kind).values() if inspect.isfunction(m)] for kind in own_classes]
        if own_classes:
            parts.append(list(layer.buffers(recurse=False)))
    parts.append([parameter for parameter in module.parameters() if not parameter.requires_grad])
    return hashlib.sha256(_text(parts, 0).encode()).hexdigest()


def _is_option(name: str, value: Any) -> bool:
    """Return whether a layer's attribute is an option, and not torch's own state or a result."""
    is_state = name in _BUILT_IN_ATTRIBUTES or name.startswith(("_flat_", "_initialize", "_load_"))
    return not is_state and not getattr(value, "requires_grad", False)


def _is_torchs(thing: Any) -> bool:
    return str(getattr(thing, "__module__", "")).split(".")[0] == "torch"


def _text(value: Any, depth: int) -> str:
    """Return a text that is the same for equal values in any process."""
    if depth > _DEEPEST:
        return ""
    if isinstance(value, torch.Tensor | np.ndarray):
        return hashlib.sha256(np.asarray(value.tolist()).tobytes()).hexdigest()
    if isinstance(value, Mapping):
        value = sorted(value.items(), key=lambda item: str(item[0]))
    elif isinstance(value, set | frozenset):
        value = sorted(map(str, value))
    elif isinstance(value, CodeType):
        value = value.co_code, value.co_names, value.co_consts
    elif inspect.isfunction(value) and not _is_torchs(value):
        used = inspect.getclosurevars(value)
        names = {
            k: v for k, v in {**used.globals, **used.nonlocals}.items() if not inspect.ismodule(v)
        }
        value = value.__code__, value.__defaults__, names
    if isinstance(value, list | tuple):
        return f"[{', '.join(_text(item, depth + 1) for item in value)}]"
    return _ADDRESS.sub("", repr(value))
