"""The JSON API: linkding's, and Folkmark's additions."""
