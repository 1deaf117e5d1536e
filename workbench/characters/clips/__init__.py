"""Exports poses as glTF animation clips on a humanoid skeleton. See docs/reference/clips.md."""
