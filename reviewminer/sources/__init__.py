"""Bytes to reviews, one module a site or format."""
