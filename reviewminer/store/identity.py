"""What makes a review the same review when it is read again: its 64-bit key."""

import numpy as np
import polars as pl
from xxhash import xxh3_64_intdigest

from reviewminer.reviews.batch import has_long_text

_PLACEHOLDER = (
    r"(?i)^\W*(?:(?:an?|verified|amazon|kindle|google|trustpilot|tripadvisor|anonymous) )*"
    r"(?:anon|anonym\w{0,3}|an[oóô]nim[oa]|anoniem|customer|consumer|buyer|shopper|purchaser|reviewer|user"
    r"|member|guest|unknown|cliente?(?: amazon)?|(?:amazon )?kunde|n/?a|none|null|deleted|匿名\w*)?\W*$"
)

named_author = pl.when(~pl.col("author").str.contains(_PLACEHOLDER)).then("author")


def digests(frame: pl.DataFrame, *parts: pl.Expr | str) -> pl.Series:
    """Stored for ever, so neither the hash nor the layout may change. Polars' own hash does."""
    texts = [(pl.col(part) if isinstance(part, str) else part).cast(pl.String) for part in parts]
    joined = frame.select(pl.concat_str([text.fill_null("") for text in texts], separator="\0")).to_series()
    hashes = np.fromiter(map(xxh3_64_intdigest, joined.cast(pl.Binary).to_list()), np.uint64, len(joined))
    return pl.Series("key", hashes.view(np.int64))


def _id_keys(batch: pl.DataFrame) -> pl.Series:
    """An id's closing digits are added to the hash of the rest, so neighbours share a page of the index."""
    ids = batch.with_columns(digits=pl.col("source_id").str.extract("[0-9]{1,9}$", 0).fill_null(""))
    length = pl.col("digits").str.len_bytes()
    rest = pl.col("source_id").str.strip_suffix(pl.col("digits"))
    return digests(ids, "site", "source", length, rest) + ids["digits"].cast(
        pl.Int64, strict=False
    ).fill_null(0)


def _spaced(name: str) -> pl.Expr:
    """A file saved again with other line ends holds the same reviews."""
    return pl.col(name).str.replace_all(r"\s{2,}|[^\S ]", " ")


class Keys:
    """Gives one run's reviews their keys, numbering the short anonymous ones as they come."""

    def __init__(self, *, pages: bool) -> None:
        self._numbered = pl.Series("key", [], pl.Int64)
        self._pages: dict[bytes, pl.Series] | None = {} if pages else None

    def of(self, batch: pl.DataFrame) -> pl.Series:
        keys = _id_keys(batch)
        without_id = batch.with_row_index().filter(pl.col("source_id").is_null())
        if without_id.is_empty():
            return keys
        thousandths = (pl.col("rating") * 1000).round().cast(pl.Int64)
        words = map(_spaced, ("author", "title", "text"))
        content = digests(without_id, "site", "source", "product", thousandths, "date", *words)
        keys.scatter(without_id["index"], content)
        short = without_id.with_columns(content).filter(named_author.is_null() & ~has_long_text)
        if self._pages is None:
            return self._number(keys, short)
        # A listing that serves a page twice has not gained reviews.
        page = keys.to_numpy().tobytes()
        if page not in self._pages:
            self._pages[page] = self._number(keys, short)
        return self._pages[page]

    def _number(self, keys: pl.Series, short: pl.DataFrame) -> pl.Series:
        earlier = self._numbered.filter(self._numbered.is_in(short["key"].implode())).value_counts()
        self._numbered.append(short["key"])
        counted = short.join(earlier, on="key", how="left", maintain_order="left")
        number = pl.col("count").fill_null(0) + pl.int_range(pl.len()).over("key")
        return keys.clone().scatter(short["index"], digests(counted, "key", number))
