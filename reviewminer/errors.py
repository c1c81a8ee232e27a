"""Errors that a user can act on. Each message says what went wrong and what to do next."""


class ReviewminerError(Exception):
    """The operation failed; the command line exits with status 1."""


class UsageError(ReviewminerError):
    """An argument makes no sense; the command line exits with status 2."""


class SourceError(ReviewminerError):
    """A file or page cannot be read as reviews."""


class StoreError(ReviewminerError):
    """The store cannot be used, or does not hold what was asked for."""


class ModelError(ReviewminerError):
    """A model cannot be found, read or built."""
