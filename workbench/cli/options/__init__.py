"""Defines each command's options and help, with a file for each subject.

After changing any help here, run `python -m docs.scripts.reference` to copy it into the manual.
"""
