"""Causal feature sets, each written once to serve whole recordings, streams and export."""
