"""The Audience page and its state."""
