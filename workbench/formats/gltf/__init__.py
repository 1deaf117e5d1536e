"""Reads glTF, GLB and VRM files. `reading.py` is the way in, and `content.py` is what comes out."""
