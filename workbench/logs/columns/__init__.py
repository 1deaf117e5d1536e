"""Works out what single columns of a log hold: names, clocks, vectors and rotations."""
