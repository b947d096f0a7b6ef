"""Accounts, bookmarks, tags, search and feeds, and who may see what."""
