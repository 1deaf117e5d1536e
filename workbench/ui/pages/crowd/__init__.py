"""The Crowd page and its state."""
