"""Model files last, and survive faults."""

import json
import random
import resource
import signal
import subprocess
import sys

import pytest
from invented import fit, invented, stock

import reviewminer as rm
from reviewminer.errors import ModelError
from reviewminer.models import files
from reviewminer.text.tokens import tokenize

# The real command, signalled just after it has written a given number of arrays.
SABOTAGED = """
import itertools, os, sys, numpy
from reviewminer.cli.main import run
signal, nth = int(sys.argv.pop(1)), int(sys.argv.pop(1))
calls = itertools.count(1)

def strike(frame, event, argument):
    if event == "return" and frame.f_code.co_name in ("write_array", "out_of_fold") and next(calls) == nth:
        os.kill(os.getpid(), signal)

sys.setprofile(strike)
run()
"""


@pytest.mark.parametrize("kind", files.KINDS)
def test_models_in_released_formats_give_the_scores_they_gave_then(fixtures, kind):
    expected = json.loads((fixtures / "stored" / "models-1.json").read_text(encoding="utf-8"))
    model = rm.load_model(fixtures / "stored" / f"{kind}-1.npz")
    assert [each.stars for each in rm.analyze_many(expected["texts"], model=model)] == pytest.approx(
        expected[kind]
    )
    assert model.seen(tokenize(expected["texts"])).tolist() == expected["seen"]


def test_a_damaged_file_is_refused_or_harmless(tmp_path):
    model, path, texts = (
        fit(invented(40), "linear"),
        tmp_path / "model.npz",
        tokenize(invented(5, seed=1)["text"]),
    )
    files.write_model(model, path)
    whole, chance, refused = path.read_bytes(), random.Random(0), 0
    for at in chance.sample(range(len(whole)), 150):
        path.write_bytes(
            whole[:at] if at % 4 == 0 else whole[:at] + bytes([whole[at] ^ 0x21]) + whole[at + 1 :]
        )
        try:
            assert rm.load_model(path).score(texts).tolist() == model.score(texts).tolist()
        except ModelError as error:
            assert "damaged or is not a model" in str(error)
            refused += 1
    assert refused > 100


def test_a_model_from_a_newer_version_is_refused_and_never_overwritten(workspace, monkeypatch):
    stock(invented(40))
    with monkeypatch.context() as future:
        future.setattr(files, "FORMAT_VERSION", files.FORMAT_VERSION + 1)
        path = rm.train(model="linear", from_scratch=True).files["linear"]
    before = path.read_bytes()
    for use in (lambda: rm.analyze("Fine"), rm.train):
        with pytest.raises(ModelError, match="newer reviewminer"):
            use()
    assert path.read_bytes() == before


@pytest.mark.parametrize(("seed", "number"), [(0, signal.SIGINT), (1, signal.SIGKILL), (5, signal.SIGKILL)])
def test_an_interrupted_training_leaves_whole_models_and_no_litter(seed, number, workspace):
    stock(invented(60))
    undisturbed = {
        path: path.read_bytes()
        for path in rm.train(model=["linear", "averager"], from_scratch=True).files.values()
    }
    moment = random.Random(seed).randint(1, 14)
    command = ["train", "--model", "linear", "--model", "averager", "--from-scratch"]
    result = subprocess.run(
        [sys.executable, "-c", SABOTAGED, str(int(number)), str(moment), *command], capture_output=True
    )
    assert (
        result.returncode == (130 if number == signal.SIGINT else -number)
        and b"Traceback" not in result.stderr
    )
    assert {path: path.read_bytes() for path in undisturbed} == undisturbed
    rm.train(model=["linear", "averager"], from_scratch=True)
    assert {path: path.read_bytes() for path in workspace.models.iterdir()} == undisturbed


def test_a_full_disk_keeps_the_earlier_model(cli, workspace):
    stock(invented(60))
    path = rm.train(model="linear").files["linear"]
    before = path.read_bytes()
    limit = (resource.RLIMIT_FSIZE, (2_000_000, 2_000_000))
    result = cli("train", "--model", "linear", status=1, preexec_fn=lambda: resource.setrlimit(*limit))
    assert "Cannot write" in result.stderr
    assert list(workspace.models.iterdir()) == [path] and path.read_bytes() == before
