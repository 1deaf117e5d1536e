"""Checks, packs, merges and restores a project, and erases participants."""
