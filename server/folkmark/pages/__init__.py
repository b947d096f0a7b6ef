"""Addresses, the one fetcher, and page cleaning."""
