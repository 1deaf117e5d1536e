"""Scripts that make parts of the manual. Run each from the repository's root with `python -m`."""
