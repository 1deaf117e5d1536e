"""The Teach page and its state."""
