"""The token that admits a game to the WebSocket. It is kept, so that the address stays the same."""

import os
import re
import secrets
import tempfile
from contextlib import suppress
from pathlib import Path

from platformdirs import user_data_path

_TOKEN_BYTES = 16


def own_token() -> str:
    """Return this user's token, making it if necessary.

    It is in a file that only this user can read, and not in a project, as projects are shared. If
    the file cannot be written, the token lasts only as long as the server.
    """
    file = user_data_path("body-language-workbench") / "websocket-token"
    with suppress(OSError, UnicodeError):
        if re.fullmatch(f"[0-9a-f]{{{2 * _TOKEN_BYTES}}}", kept := file.read_text("ascii")):
            return kept
    token = secrets.token_hex(_TOKEN_BYTES)
    with suppress(OSError):
        file.parent.mkdir(parents=True, exist_ok=True)
        descriptor, fresh = tempfile.mkstemp(dir=file.parent)
        with os.fdopen(descriptor, "w") as out:
            out.write(token)
        Path(fresh).replace(file)
    return token
