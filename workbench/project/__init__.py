"""The project folder and its database, and `Project`, which ties everything together."""
