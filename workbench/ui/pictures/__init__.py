"""The timeline and the replay as figures and images, which need no browser."""
