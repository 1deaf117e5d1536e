"""The Compare page and its state."""
