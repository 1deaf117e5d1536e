"""Connects a project to crowds, taught characters and audiences."""
