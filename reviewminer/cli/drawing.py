"""Small pieces of terminal layout that the reporting commands share."""

from collections.abc import Iterable
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.table import Table
    from rich.text import Text

_EIGHTHS = ("", *"▏▎▍▌▋▊▉")


def heading(title: str, detail: str = "") -> "Text":
    from rich.text import Text

    return Text.assemble((title, "bold cyan"), f"  {detail}".rstrip())


def note(text: str) -> "Text":
    from rich.text import Text

    return Text(text, style="dim")


def bar(share: float, width: int, colour: str) -> "Text":
    from rich.text import Text

    whole, eighths = divmod(max(round(share * width * 8), share > 0), 8)
    return Text.assemble((("█" * whole + _EIGHTHS[eighths]).ljust(width), colour))


def hanging(rows: Iterable[tuple[str, "str | Text"]]) -> "Table":
    """Text that wraps beside its label. A label is not repeated on the row after."""
    from rich.table import Table

    grid = Table.grid(padding=(0, 1))
    grid.add_column(style="bold", no_wrap=True)
    grid.add_column(overflow="fold")
    previous = None
    for label, text in rows:
        grid.add_row("" if label == previous else label, text)
        previous = label
    return grid
