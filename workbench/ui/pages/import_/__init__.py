"""The Import page and its state."""
