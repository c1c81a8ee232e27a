import json
import shutil
import subprocess

import pytest
from bs4 import BeautifulSoup
from shops import flowing, keep, mixed, run, written

import reviewminer as rm
from reviewminer.demo_site.server import serve
from reviewminer.report.page import write_page

LONG_NAME = "a-shop-with-an-unreasonably-long-name-that-has-no-end" + "x" * 40 + ".example"
# Measures the report in frames of two widths, and leaves the result as its own text.
HARNESS = """<!doctype html><link rel="icon" href="data:,"><iframe src="/report" width="320"></iframe>
<iframe src="/report" width="1200"></iframe><script>
onload = () => document.body.textContent = JSON.stringify([0, 1].map(at => {
  const page = frames[at].document;
  page.querySelectorAll("details").forEach(each => each.open = true);
  return {
    overflow: page.documentElement.scrollWidth - page.documentElement.clientWidth,
    fetched: frames[at].performance.getEntriesByType("resource").length,
    active: page.querySelectorAll("script, img, iframe, link, object, [src], [onerror], [onclick]").length,
    links: [...page.links].map(link => link.href),
    charts: [...page.querySelectorAll("svg")].map(chart => chart.getBoundingClientRect().width),
    text: page.body.innerText,
  };
}));
</script>"""


def page_text(findings, tmp_path):
    write_page(findings, tmp_path / "report.html")
    page = BeautifulSoup((tmp_path / "report.html").read_bytes(), "lxml")
    return flowing(page.body.get_text(" "))


def test_in_a_browser_hostile_text_stays_text_and_nothing_is_fetched_or_overflows(tmp_path):
    if not (browser := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("install Chromium to test the report in a browser")
    requested = []

    def respond(request):
        requested.append(request.path)
        request.answer((tmp_path / "report.html").read_bytes() if request.path == "/report" else HARNESS)

    with serve(respond) as url:
        hostile = (
            "Awful mould <script>fetch('/leak')</script> <video src=/leak onerror=x()> {{ 7*7 }} " + "wx" * 25
        )
        links = ["javascript:fetch('/leak')", "data:text/html,x", f'{url}/review"onclick="x()']
        for site in ("shop.example", LONG_NAME, "third.example", "fourth.example"):
            keep(mixed(60, 9, site=site, author="Zebedee Quill"), mixed(30, 9, site=site, month="2025-04"))
        keep(
            *(
                written(6, 1, month="2025-04", text=f"{hostile} {at}", url=link)
                for at, link in enumerate(links)
            )
        )
        rm.write_report(tmp_path / "report.html")
        command = [
            browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-background-networking",
            "--no-proxy-server", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
            f"--user-data-dir={tmp_path / 'profile'}", "--dump-dom", url,
        ]  # fmt: skip
        dom = subprocess.run(command, capture_output=True, timeout=120, check=True).stdout
    assert set(requested) == {"/", "/report"}
    for seen in json.loads(BeautifulSoup(dom, "lxml", from_encoding="utf-8").body.get_text()):
        assert (seen["overflow"], seen["fetched"], seen["active"]) == (0, 0, 0)
        assert "<script>fetch('/leak')</script> <video src=/leak onerror=x()> {{ 7*7 }}" in seen["text"]
        assert "Zebedee" not in seen["text"]
        assert {link.removeprefix(url).split("#")[0] for link in seen["links"]} == {
            "/report",
            "/review%22onclick=%22x()",
        }
        assert len(seen["charts"]) == 8
        assert min(seen["charts"]) > 240


def test_accuracy_comes_only_from_distinct_reviews_the_model_did_not_train_on(tmp_path):
    keep(mixed(40, 40))
    kept_back = rm.train(model="linear").models["linear"]
    trust = rm.findings().trust
    assert (trust.on_these_sites, trust.accuracy) == (False, kept_back)

    keep(mixed(30, 9), written(5, 1, text="Terrible support that never answers."))
    findings = rm.findings()
    trust = findings.trust
    assert (trust.on_these_sites, trust.accuracy.n, trust.constant_guess.polarity) == (True, 40, 0.75)
    text = page_text(findings, tmp_path)
    assert "the linear model, which trained on 65% of these reviews" in text
    assert "10 reviews of 1–2 stars 100% 0%" in text


def test_the_page_says_how_old_and_incomplete_the_data_is(tmp_path):
    keep(mixed(8, 2, month="2014-03"), written(3, 5, month=None, rating=None))
    text = page_text(rm.findings(), tmp_path)
    for words in ("months old", "3 undated and 3 without stars", "states no total", "Last import"):
        assert words in text


def test_a_large_store_is_ranked_whole_and_its_largest_sites_detailed(tmp_path):
    keep(*(written(1 + at, 5, site=f"shop{at}.example") for at in range(8)))
    findings = rm.findings()
    assert [each.sentiment.reviews for each in findings.details] == [8, 7, 6, 5, 4, 3]
    assert "shop0.example" in page_text(findings, tmp_path)


def test_the_command_writes_the_page_but_never_over_the_store(cli, workspace, tmp_path):
    keep(mixed(8, 2))
    store = workspace.home / "reviews.sqlite"
    assert "not an HTML file" in cli("report", "--output", store, status=2).stderr
    result = cli("report", "--output", tmp_path / "out.html", "--json").json()
    assert result["sites"][0]["reviews"] == 10
    assert "4.20 stars out of 5" in (tmp_path / "out.html").read_text(encoding="utf-8")


def test_one_call_writes_the_page_for_the_sites_and_days_asked(tmp_path):
    keep(mixed(8, 2), mixed(1, 9, month="2024-01"), mixed(3, 3, site="other.example"))
    findings = rm.write_report(tmp_path / "out.html", "https://www.shop.example/", since="2025-01-01")
    assert [(each.site, each.reviews) for each in findings.sites] == [("shop.example", 10)]
    page = (tmp_path / "out.html").read_text(encoding="utf-8")
    assert "4.20 stars out of 5" in page
    assert "other.example" not in page


def test_a_site_with_no_review_in_the_days_asked_is_named(tmp_path):
    keep(mixed(8, 2), mixed(3, 3, site="old.example", month="2020-01"))
    text = page_text(rm.findings(since="2025-01-01"), tmp_path)
    assert "No review of old.example is dated within these days." in text
    assert "with the most reviews" not in text


@pytest.mark.parametrize("model", ["linear", "averager", "bayes"])
def test_every_command_names_its_model_and_what_it_trained_on(model, tmp_path):
    sites = "shop.example", "twin.example"
    keep(*(mixed(15, 15, site=site) for site in sites))
    rm.train(model=model)
    keep(*(mixed(15, 15, site=site, month="2025-04") for site in sites))
    run("report", "--output", tmp_path / "report.html", "--model", model)
    shown = [
        run(*command, "--model", model)
        for command in (["classify"], ["trend"], ["compare", *sites], ["search"])
    ]
    for text in (*shown, (tmp_path / "report.html").read_text(encoding="utf-8")):
        assert f"the {model} model, which trained on 50% of these reviews" in flowing(text)
