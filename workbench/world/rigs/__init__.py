"""Finds the humanoid bones of a glTF model (`matching.py`), and measures them (`measuring.py`)."""
