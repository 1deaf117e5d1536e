"""Blind mode, which hides recordings' names and other labels so that they cannot sway a label."""

from workbench.labels.pieces import BLIND, TEST
from workbench.labels.spans import Span
from workbench.project.labelling.blind_codes import blind_codes
from workbench.project.project import Project


def first_blind_recording(project: Project) -> str | None:
    """Return the first recording in blind mode's shuffled order, or None if there is none."""
    return next(iter(blind_codes(project.recordings.listings().values())), None)


def hide_recording_name(project: Project, text: str, recording: str) -> str:
    """Return a message with the name of `recording` replaced by its blind code."""
    code = blind_codes(project.recordings.listings().values()).get(recording, "")
    return text.replace(f"recording {recording}", f"recording {code}")


def made_blind(spans: list[Span]) -> list[Span]:
    """Return those of an annotator's spans that they may see in blind mode: those made in it."""
    return [span for span in spans if span.mark in (BLIND, TEST)]
