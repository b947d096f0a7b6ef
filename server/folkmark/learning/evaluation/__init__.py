"""Measures the methods with the very code that answers requests."""
