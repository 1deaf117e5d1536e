"""The user's own world, in memory: levels, avatars, zones, and where people stood and looked."""
