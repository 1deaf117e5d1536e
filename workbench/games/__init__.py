"""Makes the packages and the model file that run in a game engine."""
