"""Causal feature sets, each written once for whole recordings, streams and export."""
