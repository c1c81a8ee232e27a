"""The batch of reviews that every part passes on: a Polars frame with these columns."""

import polars as pl

COLUMNS = pl.Schema(
    {
        "site": pl.String(),
        "source": pl.String(),  # the platform, never the file format
        "source_id": pl.String(),
        "product": pl.String(),
        "rating": pl.Float64(),  # 1 to 5
        "date": pl.Date(),
        "edited": pl.Datetime("us"),  # UTC; tells an older version of a review from a newer
        "title": pl.String(),
        "text": pl.String(),
        "author": pl.String(),
        "url": pl.String(),
        "helpful": pl.Int64(),
        "verified": pl.Boolean(),
        "reply": pl.String(),
        "replied": pl.Boolean(),  # null where the source does not carry replies
    }
)

UNKNOWN_SOURCE = "unknown"
"""The source of reviews whose file does not show which platform they came from."""

has_long_text = pl.col("text").str.len_chars().fill_null(0) >= 60
"""Two people do not write this many characters alike by chance. Stored keys depend on the number."""


def conform(frame: pl.DataFrame) -> pl.DataFrame:
    """Give a frame exactly the batch's columns. What is missing or blank becomes null."""

    def column(name: str, dtype: pl.DataType) -> pl.Expr:
        values = (pl.col(name) if name in frame.columns else pl.lit(None)).cast(dtype)
        if dtype == pl.String:
            # PostgreSQL cannot store NUL.
            values = values.str.replace_all("\0", "", literal=True).str.strip_chars()
            values = pl.when(values != "").then(values)
        return values.alias(name)

    batch = frame.with_columns(column(name, dtype) for name, dtype in COLUMNS.items())
    return batch.select(COLUMNS.names()).with_columns(
        pl.col("source").str.to_lowercase().fill_null(UNKNOWN_SOURCE),
        replied=pl.when(pl.col("reply").is_not_null()).then(True).otherwise("replied"),
    )
