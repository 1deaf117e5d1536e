"""Logs for someone who has none yet: a few simulated players, with no labels."""

from workbench.formats.archive import zip_bytes
from workbench.formats.recording_files import plain_files

_PLAYERS = 4


def example_logs() -> bytes:
    """Return a zip that the Import page reads, with the first visit of four of the sample's people.

    The logs are plain tables in OpenXR's axes, and their index says that they are simulated.
    """
    from workbench.simulation.study import simulate_study

    recordings = simulate_study().recordings
    first_stage = recordings[0].metadata["stage"]
    visits = [one for one in recordings if one.metadata["stage"] == first_stage][:_PLAYERS]
    return zip_bytes(plain_files(visits))
