"""Trains, scores, explains and exports a project's models."""
