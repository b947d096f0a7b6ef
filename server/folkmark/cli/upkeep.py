"""Commands that recompute, back up and restore."""

from pathlib import Path

import click

from folkmark.cli.context import database, progress_bar


@click.command()
def recompute() -> None:
    """Recompute clusters and rankers now."""
    from folkmark.jobs.running import recompute_now

    with database(), progress_bar() as show:
        job = recompute_now(show)
    if job.error:
        raise click.ClickException(job.error)
    click.echo(job.result["summary"])


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write all data to FILE. Safe while the server runs."""
    from folkmark.storage.snapshots import write_snapshot

    if not file.absolute().parent.is_dir():
        raise click.ClickException(f"There is no folder {file.parent}.")
    with database():
        write_snapshot(file)
    click.echo(f"Backed up to {file}.")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.option("--force", is_flag=True, help="Replace the data that is there.")
def restore(file: Path, force: bool) -> None:
    """Load a backup into this server's database, SQLite or PostgreSQL."""
    from folkmark.storage import restoring

    with database():
        if restoring.holds_data() and not force:
            raise click.ClickException(
                "This server already holds data. Add --force to replace all of it with the backup."
            )
        restoring.restore(file)
    click.echo(f"Restored {file}.")
