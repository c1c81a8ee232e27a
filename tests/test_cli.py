"""What holds for every command."""

import os
import pty
import subprocess
import sys
from importlib.metadata import version
from pathlib import Path

import pytest
from invented import invented, rated, stock

ROOT = Path(__file__).parent.parent
COMMAND = str(Path(sys.executable).with_name("reviewminer"))
READERS = ["train", "evaluate", "classify", "themes", "trend", "phrases", "export", "search", "report"]


def on_a_terminal(*arguments, **variables):
    environment = {name: value for name, value in os.environ.items() if name != "NO_COLOR"}
    screen, terminal = pty.openpty()
    subprocess.run(
        [COMMAND, *arguments], stdout=terminal, env={**environment, "TERM": "xterm", **variables}, check=True
    )
    return os.read(screen, 1 << 16).decode()


def test_the_command_reference_is_up_to_date():
    script = [sys.executable, ROOT / "scripts" / "command_reference.py"]
    generated = subprocess.check_output(script, encoding="utf-8")
    assert (ROOT / "docs" / "commands.md").read_text("utf-8") == generated, "run `make reference`"


def test_version(cli):
    assert cli("--version").stdout == f"reviewminer {version('reviewminer')}\n"


def test_the_shell_completes_commands_and_options():
    def complete(*words):
        asked = {"COMP_WORDS": " ".join(words), "COMP_CWORD": str(len(words) - 1)}
        environment = {**os.environ, **asked, "_REVIEWMINER_COMPLETE": "complete_bash"}
        return subprocess.check_output([COMMAND], env=environment, text=True).split()

    assert complete("reviewminer", "cla") == ["classify"]
    assert complete("reviewminer", "train", "--from-s") == ["--from-scratch"]


@pytest.mark.parametrize(
    ("arguments", "unwanted"),
    [
        (["--help"], {"numpy", "rich"}),
        (["analyze", "I do not like this"], {"polars", "sqlalchemy", "numba", "nltk", "torch"}),
        (["classify"], {"nltk", "requests", "torch"}),
    ],
)
def test_a_command_imports_only_what_it_uses(cli, arguments, unwanted):
    stock(invented(5))
    trace = cli(*arguments, env={**os.environ, "PYTHONPROFILEIMPORTTIME": "1"}).stderr
    imported = {line.rpartition("|")[2].strip() for line in trace.splitlines()}
    assert "typer" in imported and not imported & unwanted


def test_colour_is_for_terminals_that_want_it(cli):
    stock(invented(5))
    assert "\x1b[32m" in on_a_terminal("classify")
    assert "\x1b[32m" not in on_a_terminal("classify", NO_COLOR="1")
    assert "\x1b" not in cli("classify").stdout


@pytest.mark.parametrize("command", ["export", "classify", "--help"])
def test_a_closed_pipe_is_quiet(command):
    stock(invented(5))
    reading, writing = os.pipe()
    os.close(reading)
    assert subprocess.run([COMMAND, command], stdout=writing, stderr=subprocess.PIPE).stderr == b""


def test_analyze_takes_text_unquoted_or_starting_with_a_dash(cli):
    assert cli("analyze", "-", "terrible", "service", "--json").json()["sentiment"] == "negative"
    assert cli("analyze", "-5 stars, the worst", "--json").json()["sentiment"] == "negative"
    assert "--jsno" in cli("analyze", "fine", "--jsno", status=2).stderr


def test_writing_to_dev_stdout_keeps_what_a_log_already_holds(tmp_path):
    stock(invented(2))
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as appending:
        subprocess.run([COMMAND, "export", "--output", "/dev/stdout"], stdout=appending, check=True)
    first, *exported = log.read_text().splitlines()
    assert first == "earlier" and len(exported) == 2


def test_an_export_to_a_terminal_cannot_command_it():
    stock(rated((5, "Fine\x1b[2J really")))
    assert "Fine[2J really" in on_a_terminal("export", "--format", "csv")


@pytest.mark.parametrize("command", [["report", "--output"], ["themes", "--save"]])
def test_a_slip_of_the_hand_replaces_no_other_kind_of_file(cli, command, tmp_path):
    stock(invented(60))
    (export := tmp_path / "reviews.csv").write_text("precious")
    cli(*command, export, status=2)
    assert export.read_text() == "precious"


def test_output_is_utf8_whatever_the_locale(cli):
    assert "😍" in cli("analyze", "Love it 😍", env={**os.environ, "PYTHONIOENCODING": "cp1252"}).stdout


@pytest.mark.parametrize("command", READERS)
def test_an_empty_store_gets_one_sentence_with_the_next_step(cli, command, tmp_path):
    result = cli(command, status=1, cwd=tmp_path)
    [message] = result.stderr.splitlines()
    assert "reviewminer import" in message and "reviews.sqlite" in message and not result.stdout


def test_an_unknown_site_or_model_is_answered_with_the_known_ones(cli):
    stock(invented(5))
    assert "shop.example" in cli("classify", "--site", "shoop.example", status=1).stderr
    assert "starter" in cli("classify", "--model", "best", status=1).stderr
