"""Runs migrations on the open connection, inside the caller's transaction."""

from alembic import context

from folkmark.storage.database import connection, db

context.configure(connection=connection(), target_metadata=db.metadata, render_as_batch=True)
context.run_migrations()
