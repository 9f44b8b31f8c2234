"""Alembic's entry point: migrate on the connection, and in the transaction, that the bot has opened."""

from alembic import context

context.configure(connection=context.config.attributes["connection"])
context.run_migrations()
