"""The colours of an attitude's values in figures, which are the same as in `palette.js`."""

_COLOURS = ("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#f0e442", "#d55e00")


def value_colour(index: int) -> str:
    """Return the colour of the value with this index, as CSS."""
    return _COLOURS[index] if index < len(_COLOURS) else f"hsl({index * 137 % 360},45%,68%)"
