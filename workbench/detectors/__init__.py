"""The recipes that train a model from features and labels, and the `Model` that they produce."""
