"""Tables, migrations, and the differences between SQLite and PostgreSQL."""
