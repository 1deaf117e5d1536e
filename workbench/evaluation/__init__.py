"""Scores models on people that they have not seen, explains them, and suggests what to label."""
