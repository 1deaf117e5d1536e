"""A project's levels, avatars, videos and zones."""
