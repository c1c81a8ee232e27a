"""Where the store and the trained models live."""

import os
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

if TYPE_CHECKING:
    from reviewminer.store.store import Store


class Workspace:
    """A home folder for models and the default store, and optionally another store's path or URL.

    With no arguments, REVIEWMINER_HOME and REVIEWMINER_DB decide. A home given here is
    self-contained: REVIEWMINER_DB does not redirect it.
    """

    def __init__(self, home: str | Path | None = None, db: str | Path | None = None) -> None:
        if home is None:
            home = os.environ.get("REVIEWMINER_HOME") or user_data_path("reviewminer", appauthor=False)
            db = db or os.environ.get("REVIEWMINER_DB")
        self.home = Path(home).expanduser()
        self.models = self.home / "models"
        self._db = str(db or self.home / "reviews.sqlite")

    def open_store(self) -> "Store":
        from reviewminer.store.store import Store  # `analyze` must not pay for SQLAlchemy

        return Store(self._db)
