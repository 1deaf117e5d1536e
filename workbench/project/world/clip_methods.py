"""Methods of `Project`, which move into project.py."""

from typing import TYPE_CHECKING

from workbench.project.storage.stores import Stores

if TYPE_CHECKING:
    import pandas as pd


class ClipMethods:
    """Methods of `Project`."""

    _stores: Stores

    def avatar_clips(self) -> "pd.DataFrame":
        """List the animation clips of the character's avatar, which `teach` can use as behaviours.

        Returns:
            A row for each clip, with its `name` and `seconds`, whether it would `loop`, whether it
            is `suggested`, and a `note` that says why not.

        Example:
            >>> clips = project.avatar_clips()
            >>> project.teach("waiter", vocabulary=list(clips.name[clips.seconds > 1]))
        """
        import pandas as pd

        from workbench.project.characters.own_clips import clips_of_avatar

        columns = ["name", "seconds", "loop", "suggested", "note"]
        return pd.DataFrame(map(vars, clips_of_avatar(self._stores).summaries), columns=columns)
