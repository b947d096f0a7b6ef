"""Times Folkmark through its API, its pages and its command: `python -m benchmarks.speed`."""
