"""Simulates the participants of the sample study."""
