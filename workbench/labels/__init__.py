"""Attitudes, spans, and the history of edits that gives the labels in force."""
