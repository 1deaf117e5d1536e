"""Sends the browser the level, avatars, video and zones of the recording on show."""
