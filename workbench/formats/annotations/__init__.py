"""Reads and writes the label files of annotation tools. Every reader returns `Tier` objects."""
