"""Recommends pages that other readers have shared."""
