"""Recordings of motion, in OpenXR's axes: metres, right-handed, +Y up, -Z forward."""
