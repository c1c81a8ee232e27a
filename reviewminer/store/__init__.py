"""The only part that touches our database."""
