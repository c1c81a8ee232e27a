"""After any fault the store is whole, and the next import ends as an undisturbed one would."""

import logging
import os
import random
import resource
import signal
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Barrier

import pytest
from stored import batch, column, deliver, review, sql

import reviewminer as rm
from reviewminer.reviews.outcome import Outcome, Tally
from reviewminer.store.store import Store

IDS = [f"r-{number}" for number in range(1500)]

# The real command, with small steps, signalled soon after its nth statement that begins as given.
SABOTAGED = """
import itertools, os, sys, threading
from sqlalchemy import Engine, event
from reviewminer.cli.main import run as main
from reviewminer.store import bulk, run

signal, opening, nth, delay = sys.argv[1:5]
del sys.argv[1:5]
bulk.BATCH_SIZE, run._SMALLEST_STEP = 250, 400
seen = itertools.count(1)

@event.listens_for(Engine, "after_cursor_execute")
def strike(connection, cursor, statement, *_):
    if statement.lstrip().startswith(opening) and next(seen) == int(nth):
        timer = threading.Timer(float(delay), os.kill, (os.getpid(), int(signal)))
        timer.start()
        if not float(delay):
            timer.join()

main()
"""


@pytest.fixture
def export(tmp_path):
    path = tmp_path / "reviews.csv"
    batch(*(review(source="shop", source_id=name, text=f"{name} " * 200) for name in IDS)).write_csv(path)
    return path


def sabotage(number, opening, nth, delay, *command):
    arguments = map(str, (int(number), opening, nth, delay, *command))
    result = subprocess.run(
        [sys.executable, "-c", SABOTAGED, *arguments], capture_output=True, text=True, timeout=120
    )
    assert "Traceback" not in result.stderr, result.stderr
    assert result.returncode == (130 if number == signal.SIGINT else -number), result.stderr


def assert_recovers(export):
    kept = sum(site.reviews for site in rm.sites())
    assert kept == sum(run.tally.new for run in rm.runs())
    rm.import_reviews(export)
    assert rm.runs()[0].tally == Tally(new=len(IDS) - kept, known=kept)
    with rm.Workspace().open_store() as store:
        assert column(store, "source_id") == IDS


@pytest.mark.parametrize(
    ("number", "outcome"), [(signal.SIGINT, Outcome.INTERRUPTED), (signal.SIGKILL, Outcome.UNFINISHED)]
)
def test_a_signal_during_an_import(store, export, number, outcome, request):
    moments = random.Random(request.node.name)
    for _ in range(2):
        sabotage(
            number,
            "UPDATE counters SET review",
            moments.randint(1, 4),
            moments.random() / 200,
            "import",
            export,
        )
        assert rm.runs()[0].outcome == outcome
    assert_recovers(export)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGKILL])
def test_a_signal_during_a_migration(store_url, export, number, request):
    sabotage(number, "CREATE", random.Random(request.node.name).randint(2, 12), 0, "sites")
    assert_recovers(export)


def test_a_second_ctrl_c_during_the_clean_up_still_releases_the_store(store, monkeypatch):
    def interrupt(*_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt), store.run("import", "reviews.csv") as run:
        run.add(batch(review()))
        monkeypatch.setattr(run._intake, "add", interrupt)
        monkeypatch.setattr(run._transaction, "__exit__", interrupt)
        run.add(batch(review()))
    assert [(run.outcome, run.tally) for run in store.runs()] == [(Outcome.INTERRUPTED, Tally())]
    assert deliver(store, review()) == Tally(new=1)


def test_a_full_disk(workspace, export, cli):
    with workspace.open_store() as store:
        deliver(store, review(source="shop", source_id=IDS[0], text=f"{IDS[0]} " * 200))

    def fill_disk():
        resource.setrlimit(resource.RLIMIT_FSIZE, (600_000, 600_000))

    assert "disk space" in cli("import", export, status=1, preexec_fn=fill_disk).stderr
    assert rm.runs()[0].outcome == Outcome.FAILED
    assert_recovers(export)


def test_two_imports_race_to_create_and_fill_one_store(store_url, export):
    command = [sys.executable, "-m", "reviewminer", "import", export]
    racers = [subprocess.Popen(command, stdout=subprocess.DEVNULL) for _ in range(2)]
    assert [racer.wait(120) for racer in racers] == [0, 0]
    first, second = rm.runs()
    assert first.tally + second.tally == Tally(new=len(IDS), known=len(IDS))


def test_threads_race_to_create_stores(store_url, tmp_path):
    addresses = [store_url, store_url, store_url, str(tmp_path / "another.sqlite")]
    start = Barrier(len(addresses))

    def first_use(address):
        start.wait()
        with Store(address) as store:
            return deliver(store, review()).new

    with ThreadPoolExecutor(len(addresses)) as pool:
        assert sorted(pool.map(first_use, addresses)) == [0, 0, 1, 1]


def test_a_second_writer_says_that_it_waits_and_a_reader_does_not_wait(store, store_url, caplog):
    deliver(store, review(text="Committed."))
    caplog.set_level(logging.INFO)
    with ThreadPoolExecutor() as pool:
        with store.run("import", "first.csv") as run:
            run.add(batch(review(source_id="1")))
            second = pool.submit(deliver, store, review())
            with Store(store_url) as reader:
                assert column(reader, "text") == ["Committed."]
            while "Waiting" not in caplog.text:
                assert not second.done()
                time.sleep(0.05)
        assert second.result() == Tally(matched=1)


def test_ctrl_c_ends_the_wait_for_another_writer(workspace, export):
    with workspace.open_store(), sql(str(workspace.home / "reviews.sqlite")):
        command = [sys.executable, "-m", "reviewminer", "import", export]
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as waiting:
            assert any("Waiting" in line for line in waiting.stderr)
            waiting.send_signal(signal.SIGINT)
            assert waiting.wait(30) == 130


@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_store_in_a_read_only_folder_can_be_read():
    with TemporaryDirectory() as folder:
        path = Path(folder, "store.sqlite")
        with Store(str(path)) as store:
            deliver(store, review())
        path.chmod(0o444)
        path.parent.chmod(0o555)
        if not (child := os.fork()):  # root may write anywhere, so the child gives that up
            reviews = 0
            try:
                if os.getuid() == 0:
                    os.setuid(65534)
                with Store(str(path)) as store:
                    reviews = store.runs()[0].tally.new
            finally:
                os._exit(reviews)
        assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 1


def test_a_driver_that_trips_over_ctrl_c_is_still_an_interruption(store, monkeypatch):
    def trip(*_):
        try:
            raise KeyboardInterrupt
        except KeyboardInterrupt:
            raise TypeError("an integer is required") from None

    with pytest.raises(KeyboardInterrupt), store.run("import", "test") as run:
        monkeypatch.setattr("reviewminer.store.bulk._execute_many", trip)
        run.add(batch(review()))
    assert store.runs()[0].outcome == Outcome.INTERRUPTED
