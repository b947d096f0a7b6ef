"""Feeds the learning code from the library and keeps its indexes current."""
