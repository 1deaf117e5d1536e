"""Writes the reference pages that come from the code: `python -m docs.scripts.reference`."""

from pathlib import Path

from docs.scripts import command_reference, python_reference

FOLDER = Path(__file__).parents[1] / "reference"
COMMAND = "python -m docs.scripts.reference"


def pages() -> dict[Path, str]:
    """Return the text that each generated page should have."""
    # The second comment stops ruff from reformatting the code on the pages.
    notice = f"<!-- Do not edit this page. Edit the code, and run: {COMMAND} -->\n<!-- fmt:off -->"
    blocks = {"commands.md": command_reference.blocks(), "python.md": python_reference.blocks()}
    return {FOLDER / name: "\n\n".join([notice, *page]) + "\n" for name, page in blocks.items()}


if __name__ == "__main__":
    for path, text in pages().items():
        path.write_text(text, "utf-8", newline="\n")
        print(f"Wrote {path}")
