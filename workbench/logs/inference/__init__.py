"""Infers the parts of a log's mapping that the user left out."""
