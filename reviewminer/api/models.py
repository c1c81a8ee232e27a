"""Finding a model by kind, name or path, and saving one under its names."""

import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from reviewminer.api.workspace import Workspace
from reviewminer.atomic import atomic_write
from reviewminer.errors import ModelError, UsageError
from reviewminer.models.files import KINDS, STARTER, check_replaceable, read_model, write_model
from reviewminer.models.linear import Linear
from reviewminer.models.model import Model, TrainedModel

_NAME = re.compile(r"\w[\w.-]{0,99}")
_RESERVED = (*KINDS, "starter", "transformer")


def load_model(name: str | Path | None = None, workspace: Workspace | None = None) -> Model:
    """With no name: the latest linear model, or the starter if none has been trained."""
    workspace = workspace or Workspace()
    name = Linear.kind if name is None else str(name)
    kind, _, source = name.partition(":")
    if kind == "transformer" or Path(name, "config.json").is_file():
        from reviewminer.models.transformer import DEFAULT_TRANSFORMER, Transformer

        source = (source or DEFAULT_TRANSFORMER) if kind == "transformer" else name
        transformer = Transformer(source, load_linear(Linear.kind, workspace))
        transformer.name = name
        return transformer
    if name == Linear.kind and not _path(name, workspace).exists():
        name = "starter"
    model = read_model(_find(name, workspace))
    model.name = name
    return model


def load_linear(name: str | Path, workspace: Workspace) -> Linear:
    model = load_model(name, workspace)
    if not isinstance(model, Linear):
        raise UsageError(f"{name} is a {model.kind} model, and a linear one is needed here; try 'starter'.")
    return model


def load_models(names: str | Sequence[str] | None, workspace: Workspace) -> list[Model]:
    """Those named, or else the default followed by the latest of each other kind."""
    if not names:
        names = [kind for kind in KINDS if kind == Linear.kind or _path(kind, workspace).exists()]
    return [load_model(name, workspace) for name in ([names] if isinstance(names, str | Path) else names)]


def check_names(kind: str, name: str | None, workspace: Workspace) -> None:
    """Before the work of training: that `save_model` may use these names."""
    if name is not None and (not _NAME.fullmatch(name) or name.lower() in _RESERVED):
        raise UsageError(
            f"{name!r} cannot name a model; use letters, digits, '.', '-' and '_', and none of:"
            f" {', '.join(_RESERVED)}."
        )
    for each in {kind, name or kind}:
        check_replaceable(_path(each, workspace))


def save_model(model: TrainedModel, name: str | None, workspace: Workspace) -> Path:
    """Save it as the latest of its kind and, given a name, under that too."""
    workspace.models.mkdir(parents=True, exist_ok=True)
    latest = _path(model.kind, workspace)
    if name is None:
        write_model(model, latest)
        return latest
    write_model(model, _path(name, workspace))
    with _path(name, workspace).open("rb") as named, atomic_write(latest) as copy:
        shutil.copyfileobj(named, copy)
    return _path(name, workspace)


def _path(name: str, workspace: Workspace) -> Path:
    return workspace.models / f"{name}.npz"


def _find(name: str, workspace: Workspace) -> Path:
    if name == "starter":
        return STARTER
    if _NAME.fullmatch(name) and _path(name, workspace).exists():
        return _path(name, workspace)
    if name in KINDS:
        raise ModelError(f"No {name} model has been trained yet; run `reviewminer train --model {name}`.")
    if Path(name).expanduser().is_file():
        return Path(name).expanduser()
    choices = ["starter", *sorted(path.stem for path in workspace.models.glob("*.npz")), "transformer"]
    raise ModelError(
        f"There is no model {name!r}; choose one of {', '.join(choices)}, or give a model file's path."
    )
