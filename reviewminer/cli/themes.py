"""The `themes` command."""

from pathlib import Path
from typing import Annotated

from typer import Option

ThemesFile = Annotated[
    Path | None,
    Option("--themes", metavar="FILE", help="Use the themes in this TOML file instead of finding them."),
]
