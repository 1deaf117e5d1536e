"""Simulates the sample studies, and reads the scenario files that describe studies."""
