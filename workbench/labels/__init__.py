"""Attitudes, spans, and the history of edits from which the current labels are computed."""
