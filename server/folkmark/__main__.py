"""Runs the folkmark command as `python -m folkmark`."""

from folkmark.cli import main

main(prog_name="folkmark")
