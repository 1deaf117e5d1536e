"""Takes every picture in docs/pictures from the running product, with simulated data only."""
