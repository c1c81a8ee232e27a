"""Model files: NumPy's zip of plain arrays, with a JSON header. Nothing is pickled."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path
from typing import Any

import numpy as np

from reviewminer.atomic import atomic_write
from reviewminer.errors import ModelError
from reviewminer.models.averager import Averager
from reviewminer.models.bayes import Bayes
from reviewminer.models.familiarity import Familiarity
from reviewminer.models.linear import Linear
from reviewminer.models.metrics import Accuracy
from reviewminer.models.model import Arrays, Experience, TrainedModel

FORMAT_VERSION = 1
"""Covers the arrays, and the tokenizer and key arithmetic that give them their meaning."""
STARTER = Path(__file__).with_name("starter.npz")
KINDS: dict[str, type[TrainedModel]] = {model.kind: model for model in (Linear, Averager, Bayes)}


def write_model(model: TrainedModel, path: Path) -> None:
    experience = model.experience
    header = {
        "format": FORMAT_VERSION,
        "kind": model.kind,
        "mean_stars": experience.mean_stars,
        "least_known_share": experience.familiarity.least_share,
        "kept_back": model.kept_back and asdict(model.kept_back),
    }
    with atomic_write(path) as file:
        np.savez(
            file,
            allow_pickle=False,
            header=np.frombuffer(json.dumps(header).encode(), np.uint8),
            seen_texts=experience.texts,
            known_words=experience.familiarity.words,
            common_words=experience.familiarity.common,
            **model.arrays,
        )


class NewerModelError(ModelError):
    """Such a file is neither read nor replaced."""


def read_model(path: Path) -> TrainedModel:
    with _opened(path) as (header, archive):
        arrays = {name: archive[name] for name in archive if name != "header"}
        words, common = arrays.pop("known_words"), arrays.pop("common_words")
        familiarity = Familiarity(words, common, header["least_known_share"])
        experience = Experience(arrays.pop("seen_texts"), header["mean_stars"], familiarity)
        model = KINDS[header["kind"]](experience, arrays)
        model.kept_back = header["kept_back"] and Accuracy(**header["kept_back"])
    return model


def check_replaceable(path: Path) -> None:
    try:
        with _opened(path):
            return
    except NewerModelError:
        raise
    except ModelError:  # missing or damaged, so nothing is lost
        return


@contextmanager
def _opened(path: Path) -> Iterator[tuple[dict[str, Any], Arrays]]:
    try:
        with path.open("rb") as file, np.lib.npyio.NpzFile(file, allow_pickle=False) as archive:
            header = json.loads(archive["header"].tobytes())
            if header["format"] > FORMAT_VERSION:
                raise NewerModelError(
                    f"{path} is from a newer reviewminer (model format {header['format']}, and this one"
                    f" reads up to {FORMAT_VERSION}); upgrade reviewminer, or move that file away."
                )
            yield header, archive
    except Exception as error:  # damage surfaces as whatever zipfile, NumPy or JSON trips over
        if isinstance(error, NewerModelError | MemoryError):
            raise
        raise ModelError(
            f"{path} is damaged or is not a model ({error}); run `reviewminer train` again,"
            " or use `--model starter`."
        ) from error
