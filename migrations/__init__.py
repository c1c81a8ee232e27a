"""Alembic scripts that create and upgrade the store."""
