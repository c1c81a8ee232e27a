import os

from shops import flowing

from reviewminer.demo_site import SHOPS
from reviewminer.demo_site.server import serve


def test_the_demo_ignores_the_users_store_and_proxies_and_leaves_only_its_report(cli, workspace, tmp_path):
    work, scratch, proxied = tmp_path / "work", tmp_path / "scratch", []
    work.mkdir()
    scratch.mkdir()
    with serve(proxied.append) as proxy:
        settings = dict.fromkeys(("http_proxy", "HTTP_PROXY", "all_proxy", "ALL_PROXY"), proxy)
        settings |= {"no_proxy": "", "NO_PROXY": "", "TMPDIR": str(scratch)}
        settings["REVIEWMINER_DB"] = str(work / "mine.sqlite")
        shown = flowing(cli("demo", cwd=work, env=os.environ | settings).stdout)
    assert not proxied
    assert not workspace.home.exists()
    assert [path.name for path in (*work.iterdir(), *scratch.iterdir())] == ["reviewminer-demo.html"]
    page = (work / "reviewminer-demo.html").read_text(encoding="utf-8")
    for words in (*SHOPS, "invented", "A new complaint in December 2026", "damaged", "a real change"):
        assert words in shown
        assert words in page
    assert "bayes lifetime" in shown
    assert "127.0.0.1" not in page
    assert "Invented shopper" not in page
