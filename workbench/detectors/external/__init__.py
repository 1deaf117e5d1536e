"""Recipes made from other libraries' learners: scikit-learn classifiers and torch modules."""
