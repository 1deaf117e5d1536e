"""The link to the browser: modules, requests, background work and file transfer."""
