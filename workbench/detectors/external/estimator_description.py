"""Describes a scikit-learn estimator as JSON data, from which it can be made again without code.

Only scikit-learn's own classes with plain parameters have a description. A project may be a
stranger's, so a description can name nothing else, and no parameter that names a folder.
"""

import inspect
import math
from functools import cache
from typing import Any

import numpy as np
from sklearn.utils import all_estimators

_FOLDER_PARAMETER = "memory"


def describe(value: Any) -> Any:
    """Return an estimator or a parameter as JSON data, or raise `ValueError` if it has none."""
    if isinstance(value, np.generic):
        value = value.item()
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float) and math.isfinite(value):
        return value
    if isinstance(value, list):
        return [describe(item) for item in value]
    if isinstance(value, tuple):
        return {"tuple": describe(list(value))}
    if isinstance(value, dict):
        _refuse_folders(value)
        return {"dict": [describe(list(pair)) for pair in value.items()]}
    if _classes().get(type(value).__name__) is type(value):
        return {"class": type(value).__name__, "parameters": describe(_changed_parameters(value))}
    raise ValueError(f"{value!r} is not plain data.")


def rebuild(description: Any) -> Any:
    """Return the estimator or parameter that `describe` gave this description of."""
    if isinstance(description, list):
        return [rebuild(item) for item in description]
    if not isinstance(description, dict):
        return description
    if "tuple" in description:
        return tuple(rebuild(description["tuple"]))
    if "dict" in description:
        mapping = dict(rebuild(description["dict"]))
        _refuse_folders(mapping)
        return mapping
    return _classes()[description["class"]](**rebuild(description["parameters"]))


def _changed_parameters(estimator: Any) -> dict[str, Any]:
    defaults = inspect.signature(type(estimator)).parameters
    given = estimator.get_params(deep=False).items()
    return {name: value for name, value in given if repr(value) != repr(defaults[name].default)}


def _refuse_folders(parameters: dict[Any, Any]) -> None:
    """Refuse a cache folder, in which scikit-learn would write files and load pickles."""
    if any(str(name).endswith(_FOLDER_PARAMETER) for name in parameters):
        raise ValueError(f"The parameter {_FOLDER_PARAMETER} names a folder.")


@cache
def _classes() -> dict[str, type]:
    return dict(all_estimators())
