"""Edits, reads and compares a project's labels."""
