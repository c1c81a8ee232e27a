"""Fetching and running a Hugging Face star-rating network. Only this module touches torch."""

import re
from collections.abc import Iterator, Sequence
from importlib.util import find_spec
from pathlib import Path

import numpy as np

from reviewminer.arrays import Floats
from reviewminer.errors import ModelError
from reviewminer.messages import log, progress

FILES = ("*.json", "*.txt", "*.model", "model*.safetensors")
"""Settings, vocabulary and weights. Pickled weights and code are never fetched or loaded."""
_MOST_PIECES = 512
_PIECES_A_BATCH = 2048
_WORDED_LABELS = ("very negative", "negative", "neutral", "positive", "very positive")


def fetch(source: str) -> Path:
    """The model's folder; a hub name is downloaded once."""
    if not (find_spec("torch") and find_spec("transformers")):
        raise ModelError(
            'The transformer needs an extra: run `pip install ".[transformer]"` in the source folder.'
        )
    if Path(source).expanduser().is_dir():
        return Path(source).expanduser()
    from huggingface_hub import snapshot_download, try_to_load_from_cache

    try:
        cached = [try_to_load_from_cache(source, name) for name in ("config.json", "model.safetensors")]
        if not (is_cached := all(isinstance(path, str) for path in cached)):
            log.info("Downloading %s from the Hugging Face hub, once.", source)
        return Path(snapshot_download(source, allow_patterns=list(FILES), local_files_only=is_cached))
    except Exception as error:  # the hub's client raises several libraries' errors
        raise ModelError(
            f"Cannot get the transformer {source} ({_first_line(error)}); check the name and the network,"
            " or give a folder."
        ) from error


class Network:
    def __init__(self, folder: Path) -> None:
        import torch
        import transformers

        transformers.logging.set_verbosity_error()
        transformers.logging.disable_progress_bar()
        try:
            config = transformers.AutoConfig.from_pretrained(folder, trust_remote_code=False)
            self._stars = _label_stars([config.id2label[at] for at in range(config.num_labels)])
            self._tokenizer = transformers.AutoTokenizer.from_pretrained(folder, trust_remote_code=False)
            network = transformers.AutoModelForSequenceClassification.from_pretrained(
                folder, use_safetensors=True, trust_remote_code=False
            )
        except Exception as error:  # as above
            raise ModelError(
                f"{folder} is not a star-rating model with safetensors weights ({_first_line(error)});"
                " choose another, or use plain `--model transformer`."
            ) from error
        self._device = torch.accelerator.current_accelerator(check_available=True) or "cpu"
        # Where the processor has bfloat16 it is three times as fast, and moves a score by about 0.003.
        native = any(torch.cpu.get_capabilities().get(name) for name in ("avx512_bf16", "amx_bf16"))
        precision = torch.bfloat16 if native and self._device == "cpu" else torch.float32
        self._network = network.to(self._device, precision).eval()
        self._scored = 0

    def stars(self, texts: Sequence[str]) -> Floats:
        """Expected stars, or NaN where most of a text is outside the vocabulary."""
        import torch

        longest = min(_MOST_PIECES, self._tokenizer.model_max_length)
        pieces = self._tokenizer(list(texts), truncation=True, max_length=longest)["input_ids"]
        stars = np.empty(len(texts))
        for rows in _similar_lengths(pieces):
            batch = self._tokenizer.pad({"input_ids": [pieces[row] for row in rows]}, return_tensors="pt")
            with torch.inference_mode():
                logits = self._network(**batch.to(self._device)).logits
            stars[rows] = logits.float().softmax(-1).cpu().numpy() @ self._stars
            self._scored += len(rows)
            progress.info("The transformer has scored %s new texts", f"{self._scored:,}")
        unknown, markers = self._tokenizer.unk_token_id, self._tokenizer.num_special_tokens_to_add()
        stars[[2 * row.count(unknown) >= len(row) - markers for row in pieces]] = np.nan
        return stars.clip(1, 5)


def _similar_lengths(pieces: Sequence[Sequence[int]]) -> Iterator[list[int]]:
    """Batches of row numbers that need little padding."""
    batch: list[int] = []
    for row in sorted(range(len(pieces)), key=lambda row: len(pieces[row])):
        if batch and (len(batch) + 1) * len(pieces[row]) > _PIECES_A_BATCH:
            yield batch
            batch = []
        batch.append(row)
    yield batch


def _label_stars(labels: Sequence[str]) -> Floats:
    """The stars that each of the five outputs stands for."""
    names = [label.lower().replace("_", " ") for label in labels]
    numbers = [int(number[0]) for name in names if (number := re.search(r"\d+", name))]
    if sorted(names) == sorted(_WORDED_LABELS):
        numbers = [_WORDED_LABELS.index(name) for name in names]
    if len(names) != 5 or sorted(numbers) not in ([0, 1, 2, 3, 4], [1, 2, 3, 4, 5]):
        raise ValueError(f"its labels are {', '.join(labels[:6])}, not five levels")
    return np.array(numbers, np.float64) - min(numbers) + 1


def _first_line(error: Exception) -> str:
    return str(error).strip().partition("\n")[0][:200] or type(error).__name__
