"""The Live page and its state."""
