"""Recipes that turn features and labels into a model."""
