"""Results go to standard output, messages and progress to standard error."""

import dataclasses
import json
import logging
import math
import sys
from collections.abc import Mapping
from typing import TYPE_CHECKING

from reviewminer.messages import CONTROLS, log, printable, progress

if TYPE_CHECKING:
    from rich.console import RenderableType
    from rich.table import Table

_ERASE_LINE = "\r\x1b[K"


def show(*renderables: "RenderableType") -> None:
    """Print each on its own line. Strings are never read as markup or terminal commands."""
    from rich.console import Console
    from rich.segment import Segment, Segments

    _erase_progress()
    console = Console(markup=False, emoji=False, highlight=False)
    for renderable in renderables:
        segments = console.render(renderable)
        console.print(Segments(Segment(printable(part.text), part.style) for part in segments), end="")


def table(*headers: str, title: str | None = None) -> "Table":
    """The house style. A header that starts with ">" is a right-aligned column of figures."""
    from rich import box
    from rich.table import Table

    result = Table(
        title=title, title_justify="left", title_style="bold", box=box.SIMPLE_HEAD,
        show_edge=False, pad_edge=False, collapse_padding=True,
    )  # fmt: skip
    for header in headers:
        justify_right = header.startswith(">")
        result.add_column(header.lstrip(">"), justify="right" if justify_right else "left", overflow="fold")
    return result


def show_json(result: object) -> None:
    _erase_progress()
    line = json.dumps(_plain(result), ensure_ascii=False, default=str)
    print(CONTROLS.sub(lambda control: f"\\u{ord(control[0]):04x}", line))


def _plain(value: object) -> object:
    if dataclasses.is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in dataclasses.fields(value)}
    if isinstance(value, Mapping):
        return {key: _plain(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_plain(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def _erase_progress() -> None:
    if sys.stderr.isatty():
        print(_ERASE_LINE, end="", file=sys.stderr, flush=True)


class _StandardError(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        message = printable(record.getMessage())
        _erase_progress()
        if record.name != progress.name:
            print(message, file=sys.stderr)
        elif sys.stderr.isatty():
            print(message[:79], end="", file=sys.stderr, flush=True)


def send_messages_to_stderr() -> None:
    log.handlers = [_StandardError()]
    log.setLevel(logging.INFO)
    log.propagate = False
    logging.getLogger().addHandler(logging.NullHandler())  # libraries' warnings would bury ours
