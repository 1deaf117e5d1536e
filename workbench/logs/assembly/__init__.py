"""Applies a complete mapping to a log, to build its recordings."""
