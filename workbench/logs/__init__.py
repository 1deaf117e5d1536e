"""Turns the logs that games write into recordings, and reports what had to be guessed.

`readers` parses the files into tables, `columns` works out what single columns hold, `inference`
completes the mapping, and `assembly` applies it. `inspection.py` runs these steps for one log.
"""
