"""Records into a project, from a live stream or from a study's scenario."""
