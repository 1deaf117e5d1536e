"""Finds log files, and parses each format into tables of named columns."""
