"""Links, as GitHub reads them."""

import re


def anchor(heading: str) -> str:
    """Return GitHub's anchor for a heading: lower case, with no punctuation, and `-` for spaces."""
    text = re.sub(r"\[(.*?)\]\(.*?\)", r"\1", heading.strip())
    return re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")


def link(heading: str, text: str = "") -> str:
    """Return a link to a heading on the same page."""
    return f"[{text or heading}](#{anchor(heading)})"


def with_manual_links(text: str) -> str:
    """Turn each path such as docs/guides/zones.md into a link from a reference page."""
    return re.sub(r"\bdocs/([\w/-]+\.md)", r"[\1](../\1)", text)
