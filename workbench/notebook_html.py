"""The HTML with which a notebook displays a project, a recording, a model or a comparison.

Every text is escaped here, since names come from users and from other people's projects.
"""

from collections.abc import Iterable, Mapping, Sequence
from html import escape

MOST_ROWS = 12
_LEFT = ' style="text-align: left"'


def card(title: str, *parts: str) -> str:
    """Return a heading above some HTML `parts`. MathJax leaves any dollar signs in it alone."""
    heading = f"<p><strong>{escape(title)}</strong></p>"
    return f'<div class="tex2jax_ignore mathjax_ignore">{heading}{"".join(parts)}</div>'


def paragraphs(texts: Iterable[object]) -> str:
    """Return a paragraph for each text."""
    return "".join(f"<p>{escape(str(text))}</p>" for text in texts)


def facts(values: Mapping[str, object]) -> str:
    """Return a table of names and values, without the values that are empty."""
    rows = (_cells("th", [name]) + _cells("td", [v]) for name, v in values.items() if v != "")
    return f"<table>{''.join(f'<tr>{row}</tr>' for row in rows)}</table>"


def table(header: Sequence[str], rows: Sequence[Sequence[object]], most: int = MOST_ROWS) -> str:
    """Return a table of the first `most` rows, which counts the rest. No rows give no table."""
    if not rows:
        return ""
    body = "".join(f"<tr>{_cells('td', row)}</tr>" for row in rows[:most])
    rest = paragraphs([f"There are {len(rows) - most:,} more."] if len(rows) > most else [])
    return (
        f"<table><thead><tr>{_cells('th', header)}</tr></thead><tbody>{body}</tbody></table>{rest}"
    )


def _cells(tag: str, texts: Iterable[object]) -> str:
    return "".join(f"<{tag}{_LEFT}>{escape(str(text))}</{tag}>" for text in texts)
