"""Finds what to read in one reader's own saves and feeds, with no community."""
