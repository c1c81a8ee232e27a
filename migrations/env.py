"""Runs the scripts inside the caller's transaction, which holds the store's write lock."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
context.run_migrations()
