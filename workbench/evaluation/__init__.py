"""Scores, and the folds that keep them honest."""
