import pytest

from labeller.core.document import Clause, FrozenText
from labeller.core.place_names import paths_named, place_name

CLAUSES = [
    ("front-matter", None, "A lease", "top"),
    ("art-iv", "IV", "ARTICLE IV", "Article IV"),
    ("sec-4.1", "4.1", "Section 4.1", "4.1"),
    ("1-2", "1", "1. Again", "1 (2)"),
    ("seq-3", None, "Words", "passage 3"),
    ("anlage-a", "A", "EXHIBIT A", "Exhibit A"),
    ("anlage-a/sec-1.1", "1.1", "Section 1.1", "Exhibit A, 1.1"),
    ("anlage-a-1", "A-1", "Schedule A-1", "Schedule A-1"),
    ("anlage-a-1/2", "2", "2. Rent", "Schedule A-1, 2"),
    ("anlage-1", None, "ADDENDUM", "Addendum"),
    ("anlage-2", "2", "Anlage 2", "Anlage 2"),
    ("anlage-2/§1", "1", "§ 1", "Anlage 2, §1"),
]
FROZEN = FrozenText(
    "".join(words.ljust(20) for _, _, words, _ in CLAUSES),
    tuple(Clause(path, number, None, 1, 20 * n, 20 * n + 20) for n, (path, number, *_) in enumerate(CLAUSES)),
)


@pytest.mark.parametrize(("path", "name"), [(each[0], each[3]) for each in CLAUSES])
def test_a_place_has_the_contracts_name_and_is_found_by_it(path, name):
    assert place_name(FROZEN, path) == name
    assert paths_named(FROZEN, [name.lower(), path]) == [path, path]


def test_a_path_that_the_text_lacks_is_still_named():
    assert place_name(None, "anlage-b/sec-2") == "Annex B, 2"
    assert place_name(FROZEN, "Clause 7(b)") == "Clause 7(b)"
