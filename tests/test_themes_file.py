"""Themes that users write or save as TOML. Every review here is invented."""

import pytest
from themed import SITE, counts, keep, shop

import reviewminer as rm
from reviewminer.errors import UsageError
from reviewminer.insights.themes import Theme, read_themes

CLEAN = """# Ours
[[theme]]
name = "Café orders"
side = "complaint"
phrases = ["didn't arrive", "wrong size"]
"""
NAMED = '[[theme]]\nname = "Shipping"\n'
GOOD = NAMED + 'phrases = ["late"]\n'


@pytest.fixture
def write(tmp_path):
    def write(content):
        (tmp_path / "themes.toml").write_bytes(content.encode() if isinstance(content, str) else content)
        return tmp_path / "themes.toml"

    return write


@pytest.mark.parametrize(
    "typed",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" ", "\xa0"),
        CLEAN.replace("'", "’"),
        CLEAN.replace("didn't arrive", "DIDNT Arrive").replace("wrong size", " Wrong  Sizes "),
        CLEAN.replace("theme", "Theme").replace("name", "Name").replace("complaint", "Complaints"),
    ],
    ids=["clean", "windows", "old mac", "pasted", "curly apostrophe", "loose phrases", "capitals"],
)
def test_a_file_as_people_type_it_counts_the_same(write, typed):
    texts = ["Awful, it didn’t arrive.", "Terrible, they sent the WRONG SIZE.", "Awful, it never arrived."]
    keep([*((1, text) for text in texts), (1, "It arrived broken, and the size is awful.")])
    assert counts(rm.themes(SITE, themes_file=write(typed)).complaints) == {"Café orders": 3}


def test_a_theme_counts_on_its_side_only(write):
    keep([(1, "The delivery was awful."), (5, "The delivery was excellent.")])
    both = NAMED + 'phrases = ["delivery"]\n'
    for text, expected in (both, (1, 1)), (both + 'side = "praise"', (0, 1)):
        result = rm.themes(SITE, themes_file=write(text))
        assert (len(result.complaints), len(result.praise)) == expected


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        ("", r"no \[\[theme\]\] section"),
        (GOOD.replace("[[theme]]", "[theme]"), "double brackets"),
        (GOOD.replace("[[theme]]", "[[topic]]"), "unknown entry, 'topic'"),
        (GOOD.replace('"late"', "“late”"), "curly quotes"),
        (NAMED + "phrases = [late]", "not valid TOML.*line 3"),
        (NAMED + 'phrases = "late"', "list of quoted phrases"),
        (NAMED + 'phrases = ["late, slow"]', "its own quotes"),
        (NAMED + 'phrases = ["the"]', "no word to look for, 'the'"),
        (NAMED + f'phrases = ["{"late " * 13}"]', "over 12 words"),
        (NAMED + 'words = ["late"]', "unknown key, 'words'"),
        ('[[theme]]\nphrases = ["late"]', "Theme 1 of .* has no name"),
        (GOOD + 'side = "bad"', 'use "complaint" or "praise"'),
        (GOOD + 'Name = "Post"', "with and without capitals"),
        (GOOD + GOOD.lower(), "two themes named 'shipping'"),
        (GOOD.encode("utf-16"), "save it again as UTF-8"),
        pytest.param(GOOD + "#" * 1_000_000, "over 1 MB", id="huge"),
    ],
)
def test_a_faulty_file_is_refused_with_its_cause(write, content, cause):
    with pytest.raises(UsageError, match=cause):
        read_themes(write(content))


def test_a_missing_file_is_wrong_usage(cli, tmp_path):
    assert "Cannot read the themes file" in cli("themes", "--themes", tmp_path / "no.toml", status=2).stderr


def test_saved_themes_give_the_same_report(tmp_path):
    keep(shop())
    found = rm.themes(SITE, save=tmp_path / "saved.toml")
    assert rm.themes(SITE, themes_file=tmp_path / "saved.toml") == found
    late = found.complaints[0]
    assert read_themes(tmp_path / "saved.toml")[0] == Theme("late delivery", late.phrases, "complaint")


def test_finding_nothing_does_not_overwrite_a_file(write):
    keep([(5, "Lovely.")])
    rm.themes(SITE, save=(path := write(GOOD)))
    assert path.read_text() == GOOD


def test_saving_needs_one_site(tmp_path):
    for site in "a.example", "b.example":
        keep([(5, "Lovely.")], site=site)
    with pytest.raises(UsageError, match="name the site"):
        rm.themes(save=tmp_path / "saved.toml")
