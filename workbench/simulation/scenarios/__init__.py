"""A study's room, stages and script, and the file that describes them."""
