import json
import os
import subprocess
import sys
from pathlib import Path

import pytest
from hypothesis import settings

from reviewminer import Workspace

pytest_plugins = ["databases", "imported"]

settings.register_profile("seeded", derandomize=True, deadline=None, database=None, max_examples=60)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """Every test has a home of its own, for the API and the command line alike."""
    monkeypatch.setenv("REVIEWMINER_HOME", str(tmp_path / "home"))
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.delenv("REVIEWMINER_DB", raising=False)
    return Workspace()


@pytest.fixture(scope="session")
def fixtures():
    return Path(__file__).parent.parent / "fixtures"


@pytest.fixture(scope="session")
def reference_data():
    """Real reviews, which are other people's writing and so live outside the repository."""
    if not (folder := os.environ.get("REVIEWMINER_DATA")):
        pytest.skip("set REVIEWMINER_DATA to the folder of reference data")
    assert (Path(folder) / "corpus").is_dir(), f"REVIEWMINER_DATA={folder} holds no corpus/"
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def cli():
    """Run the real command in a process, and check its exit status."""

    def run(*arguments, status=0, **options):
        command = [sys.executable, "-m", "reviewminer", *map(str, arguments)]
        result = subprocess.run(command, capture_output=True, encoding="utf-8", **options)
        assert "Traceback" not in result.stderr, result.stderr
        assert result.returncode == status, result.stderr
        result.json = lambda: json.loads(result.stdout)
        return result

    return run
