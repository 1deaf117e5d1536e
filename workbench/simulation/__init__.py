"""The sample studies: simulated people, driven by scenario files."""
