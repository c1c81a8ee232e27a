"""Keeping a spreadsheet from running a review as a formula, in a way that import can undo."""

import polars as pl

# Text that already has apostrophes before its "=" gains one more, so that removing one is always right.
_FORMULA = r"('*[=+\-@\t\r])"


def neutralised(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(f"^{_FORMULA}", "'${1}")


def restored(cells: pl.Expr) -> pl.Expr:
    return cells.str.replace(f"^'{_FORMULA}", "${1}")
