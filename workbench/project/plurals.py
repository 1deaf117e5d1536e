"""Puts counts into messages with the right singular or plural."""


def counted(count: int, singular: str, plural: str | None = None) -> str:
    """Return a count with its noun, such as "1 rating" or "1,200 ratings".

    Give `plural` where it is not `singular` with an "s" added.
    """
    return f"{count:,} {singular if count == 1 else plural or singular + 's'}"
