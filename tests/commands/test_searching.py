import pytest

from tests.screen.keyboard import reviewing
from tests.screen.samples import workspace_with

FAR = "Nothing happens here. " * 20
TEXTS = {
    "a.txt": f"Made in 2027. {FAR}The “Maturity Date” means March 3, 2027. The fee is € 5.",
    "b.txt": f"The date of maturity is open. {FAR}Built in 2027, in Zürich. 租赁合同",
    "c.txt": "Maturity Date: 2027.",
    "d.txt": "The Maturity Date is in 2030.",
}


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return workspace_with(tmp_path_factory.mktemp("search"), TEXTS)


@pytest.mark.parametrize(
    ("arguments", "docs"),
    [
        (["Maturity Date 2027"], "cab"),
        (["2027", "maturity"], "abc"),
        (['"Maturity Date" 2027'], "ca"),
        (["“Maturity Date” 2027"], "ca"),
        (["Maturity Date", "2027"], "ca"),
        (['"Maturity Date 2027"'], "c"),
        (['2027 "date of'], "b"),
        (["2027 matur"], "abc"),
        (["2027 € maturity"], "a"),
        (["zurich 租赁"], "b"),
        (["Maturity Date 2031"], ""),
        (['""'], ""),
    ],
)
def test_all_the_words_with_the_phrase_first(project, arguments, docs):
    assert "".join(hit["doc"][0] for hit in project.json("search", *arguments)) == docs


def test_the_phrase_is_kept_under_a_limit(project):
    assert [hit["doc"] for hit in project.json("search", "Maturity Date 2027", "--limit", 1)] == ["c.txt"]


def test_the_hit_is_where_the_words_stand_together(project):
    assert project.json("search", "Maturity Date 2027")[1]["quote"] == "Maturity Date” means March 3, 2027"


def test_the_screen_opens_there_and_steps_to_the_other_words(project):
    with reviewing(project) as screen:
        screen.press("s").type("Maturity Date 2027").press("down", "enter")
        assert screen.session.hits.current.quote == "Maturity Date” means March 3, 2027"
        assert screen.press("n").session.hits.current.start == TEXTS["a.txt"].index("2027")
