"""Full-text search and lists of bookmarks."""
