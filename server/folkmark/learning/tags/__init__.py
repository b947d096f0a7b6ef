"""Suggests tags for a page, from the reader's own saves and from everyone's shared ones."""
