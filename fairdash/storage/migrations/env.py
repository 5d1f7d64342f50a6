"""Alembic runs this with the connection, and inside the transaction, of `migrating.py`."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], render_as_batch=True)
with context.begin_transaction():
    context.run_migrations()
