"""Makes the codes that hide recordings' names in blind mode."""

import hashlib
from collections import Counter
from collections.abc import Iterable

from workbench.project.storage.recording_rows import Listing

# With no vowels a code spells no word, and with no 0 or 1 it is not misread.
_LETTERS = "23456789BCDFGHJKMNPQRSTVWXZ"
_LENGTH = 4


def blind_codes(listings: Iterable[Listing]) -> dict[str, str]:
    """Return each recording's code by its name, in order of code, which shuffles them.

    If two would have the same code, the one that was added later gets a number after it.
    """
    codes, used = {}, Counter[str]()
    for listing in sorted(listings, key=lambda row: row.key):
        hashed = hashlib.sha256(f"blind code {listing.digest}".encode()).digest()
        code = "".join(_LETTERS[byte % len(_LETTERS)] for byte in hashed[:_LENGTH])
        used[code] += 1
        codes[listing.name] = code if used[code] == 1 else f"{code}-{used[code]}"
    return dict(sorted(codes.items(), key=lambda pair: pair[1]))
