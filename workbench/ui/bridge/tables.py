"""Conversion of pandas tables and plotly figures into JSON data for the browser."""

import json
from importlib.resources import files
from typing import TYPE_CHECKING, Any, TypedDict

if TYPE_CHECKING:
    import pandas as pd
    from plotly.graph_objects import Figure


class TableData(TypedDict):
    """A table's column names, and its rows of cells."""

    columns: list[str]
    rows: list[Any]


def table_data(table: "pd.DataFrame") -> TableData:
    """Return a table as JSON data. JSON has no NaN, so a missing number becomes None."""
    rows = json.loads(table.to_json(orient="values", double_precision=15))
    return {"columns": list(table.columns), "rows": rows}


def plotly_source() -> bytes:
    """Return plotly.js, which a page asks for when it draws its first chart."""
    return files("plotly").joinpath("package_data", "plotly.min.js").read_bytes()


def figure_data(figure: "Figure") -> dict[str, Any]:
    """Return a figure as the JSON data that plotly.js draws."""
    return dict(json.loads(figure.to_json()))
