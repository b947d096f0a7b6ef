"""Runs the folkmark command as `python -m folkmark`."""

from folkmark.cli import main

if __name__ == "__main__":
    main(prog_name="folkmark")
