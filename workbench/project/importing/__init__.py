"""Brings recordings and labels into a project, and takes them out again."""
