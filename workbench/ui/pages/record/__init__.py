"""The Record page and its state."""
