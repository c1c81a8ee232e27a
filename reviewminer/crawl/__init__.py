"""Polite HTTP and the walk over a listing's pages."""
