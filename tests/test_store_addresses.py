import socket
import sys
import traceback

import pytest
from sqlalchemy import make_url
from stored import deliver, review

from reviewminer.errors import ReviewminerError, StoreError, UsageError
from reviewminer.store.store import Store

LEAKY = [
    "postgresql://ana:hunter2@{server}/db",
    "postgres://ana:hunter2@{server}/db",
    "postgresql://ana@{server}/db?password=hunter2",
    "postgresql://ana@{server}/db?password=x&hunter2=y",
    "postgresql://{server}/db?password=x@hunter2",
    "postgresql://ana@{server}/db&password=hunter2",
    "postgresql://ana:x@hunter2@{server}/db",
    "postgresql://ana:x@y/hunter2@{server}/db",
    "postgresql://ana:x/hunter2#?@{server}/db",
    "postgresql://ana:hunter2@{server}/db?sslmode=hunter2",
    "postgresql://ana:hunter2@{server}/db?port=x",
    "postgresql://ana:hunter2@{server}x/db",
    "postgresql://ana:hunter2/db",
    "postgresql:/ana:hunter2@{server}/db",
    "postgresql//ana:hunter2@{server}/db",
    "ana:hunter2@{server}/db",
    "mysql://ana:hunter2@{server}/db",
    "sqlite://ana:hunter2@{server}/db",
    "host=127.0.0.1 password=hunter2",
]


@pytest.fixture
def refusing_server():
    """A loopback port that is ours, with nothing listening."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{held.getsockname()[1]}"


@pytest.mark.parametrize("url", LEAKY)
def test_a_password_reaches_no_message_log_or_file_name(url, refusing_server, tmp_path, monkeypatch, caplog):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *_, **__: pytest.fail(f"looked up {host}"))
    caplog.set_level("DEBUG")
    with pytest.raises(ReviewminerError) as raised:
        Store(url.format(server=refusing_server))
    assert "hunter2" not in "".join(traceback.format_exception(raised.value)) + caplog.text
    assert list(tmp_path.iterdir()) == []


def test_a_wrong_password_is_explained_but_not_repeated(postgres_url, cli):
    url = make_url(postgres_url).set(password="hunter2").render_as_string(hide_password=False)
    result = cli("sites", "--db", url, status=1)
    assert "authentication failed" in result.stderr
    assert "hunter2" not in result.stdout + result.stderr


def test_a_missing_driver_gives_the_install_command(monkeypatch, refusing_server):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(StoreError, match=r'pip install "\.\[postgres\]"'):
        Store(f"postgresql://{refusing_server}/db")


def test_a_path_and_its_url_are_one_store(tmp_path):
    path = tmp_path / "new folder" / "100% café #1@home.sqlite"
    with Store(str(path)) as store:
        deliver(store, review())
    with Store(f"sqlite:///{path}") as store:
        assert store.count(store.select()) == 1
    assert list(path.parent.iterdir()) == [path]


def test_places_that_cannot_hold_a_store(tmp_path):
    (tmp_path / "file").touch()
    for place in (tmp_path, tmp_path / "file" / "store.sqlite"):
        with pytest.raises(StoreError, match="check the path"):
            Store(str(place))
    with pytest.raises(UsageError, match="lost"):
        Store("sqlite://")
