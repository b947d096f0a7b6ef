"""Folkmark: a self-hosted social bookmarking server."""

__version__ = "1.0.0"
