"""What a walk has met, and so whether the place where it ended is really the listing's end."""

from dataclasses import dataclass, field

import polars as pl

from reviewminer.reviews.batch import has_long_text
from reviewminer.sources.document import Page

_CONTENT = ("product", "author", "date", "rating", "title", "text")


@dataclass
class Coverage:
    met: int = 0
    overlapped: bool = False
    totals: list[int] = field(default_factory=list)
    products: set[str | None] = field(default_factory=set)
    _sizes: list[int] = field(default_factory=list)
    _keys: set[int] = field(default_factory=set)
    _pages: set[tuple[int, ...]] = field(default_factory=set)

    def add(self, page: Page) -> bool:
        """Count a page in, unless it has nothing that this walk has not met."""
        has_id = pl.col("source_id").is_not_null()
        rows = page.reviews.select(
            key=pl.when(has_id).then(pl.col("source_id").hash()).otherwise(pl.struct(_CONTENT).hash()),
            # Two people may well both write "Great!".
            unique=has_id | has_long_text,
        )
        keys = tuple(rows["key"])
        unique = set(rows.filter("unique")["key"])
        may_be_others = page.rejected or (keys and not unique and self.missing)
        if keys in self._pages or (self._keys.issuperset(keys) and not may_be_others):
            return False
        self.overlapped |= not self._keys.isdisjoint(unique)
        self.met += len(unique - self._keys) + (~rows["unique"]).to_list().count(True) + len(page.rejected)
        self.products.update(page.reviews["product"])
        self._keys.update(keys)
        self._pages.add(keys)
        self._sizes.append(len(keys) + len(page.rejected))
        return True

    @property
    def missing(self) -> int:
        """Against the lowest total stated: reviews that arrive during a walk are the next one's."""
        return max(0, min(self.totals, default=0) - self.met)

    @property
    def has_all(self) -> bool:
        return bool(self.totals) and min(self.totals) <= self.met <= max(self.totals)

    @property
    def well_short(self) -> bool:
        return self.missing >= max(5, max(self._sizes, default=0) / 2, min(self.totals, default=0) / 20)

    @property
    def last_page_partial(self) -> bool:
        """Only a listing's last page is clearly shorter than the others; a hidden review is not enough."""
        return bool(self._sizes) and self._sizes[-1] < 0.9 * max(self._sizes)

    @property
    def growth(self) -> int:
        """How many reviews arrived during the walk. They cannot push back more than it has met."""
        return min(self.met, max(self.totals) - self.totals[0]) if self.totals else 0

    @property
    def shrank(self) -> bool:
        """A review taken down moves the rest forward, perhaps onto a page already read."""
        return self.totals != sorted(self.totals)

    @property
    def disturbed(self) -> bool:
        return self.overlapped or len(set(self.totals)) > 1
