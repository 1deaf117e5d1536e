"""What a saved notebook shows in place of a widget, by media type."""

from base64 import b64encode
from html import escape

from workbench.project.labelling.blind_codes import blind_codes
from workbench.ui.pictures.timeline_lanes import timeline_lanes
from workbench.ui.state.playback import Playback
from workbench.ui.state.session import Session


def recording_title(playback: Playback, session: Session | None) -> str:
    """Return the name of the recording on show, or its code in blind mode."""
    name = playback.recording.name if playback.recording else ""
    if name and session and session.blind:
        return blind_codes(session.project.recordings.listings().values()).get(name, "")
    return name


def image_still(png: bytes, description: str) -> dict[str, str]:
    """Return the outputs that show a PNG."""
    text = b64encode(png).decode()
    html = f'<img src="data:image/png;base64,{text}" alt="{escape(description)}">'
    return {"image/png": text, "text/html": html}


def timeline_still(playback: Playback, session: Session | None) -> dict[str, str]:
    """Return a picture of the timeline, or nothing if no recording is on show."""
    from workbench.ui.pictures.timeline_image import timeline_png

    if playback.recording is None:
        return {}
    title = recording_title(playback, session)
    png = timeline_png(title, playback.duration, timeline_lanes(playback, session))
    return image_still(png, f"The timeline of {title}")


def model_still(session: Session) -> dict[str, str]:
    """Return the description of the model on show, or nothing if there is none."""
    return {"text/html": session.model._repr_html_()} if session.model else {}
