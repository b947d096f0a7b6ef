"""Groups tags into topics, by their meaning and by how they are used together."""
