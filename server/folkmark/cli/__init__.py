"""The folkmark command."""
