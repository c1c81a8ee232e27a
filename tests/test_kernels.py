import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from invented import invented

import reviewminer as rm
from reviewminer import kernels

SCRIPT = """
import logging
from reviewminer.text.tokens import tokenize
logging.basicConfig(level="INFO")
print(len(tokenize(["two words"] * 1000).keys))
"""


def test_interpreted_and_compiled_kernels_agree_to_the_bit(monkeypatch):
    texts = [*invented(20)["text"], "Don’t buy — SOOO bad 😡", "", "很好"]
    results = []
    for threshold in (float("inf"), -1):
        monkeypatch.setattr(kernels, "_INTERPRETED_ELEMENTS", threshold)
        results.append(list(rm.analyze_many(texts)))
    assert results[0] == results[1]


@pytest.mark.skipif(sys.platform != "linux", reason="XDG_CACHE_HOME names the cache only on Linux")
def test_a_read_only_install_compiles_once_and_says_so(tmp_path):
    package = tmp_path / "reviewminer"
    shutil.copytree(Path(rm.__file__).parent, package, ignore=shutil.ignore_patterns("__pycache__", "*.npz"))
    (package / "text" / "__pycache__").touch()  # stops even root from making that folder
    environment = {**os.environ, "XDG_CACHE_HOME": str(tmp_path / "cache")}
    first, second = (
        subprocess.run([sys.executable, "-c", SCRIPT], cwd=tmp_path, env=environment, capture_output=True)
        for _ in range(2)
    )
    assert first.stdout == second.stdout == b"2000\n"
    assert b"Compiling" in first.stderr and second.stderr == b""
    assert list((tmp_path / "cache").rglob("*.nbi"))
