import json

from benchmarks.locating import is_offered, is_stated, kleister, leases, pack
from labeller.core.errors import Unreadable
from labeller.core.field_types import conventions_of_column, read_value
from tests.shared_data import LEASELENS, needs_shared

pytestmark = needs_shared


def share(cases, holds):
    results = [holds(case) for case in cases]
    assert len(results) > 40
    return sum(results) / len(results)


def test_kleister_values_are_located():
    assert share(kleister(), is_stated) >= 0.95


def test_predicted_names_dates_areas_and_rents_are_located():
    kinds = ("name", "date", "number", "money")
    assert share((case for case in leases("llm_structured") if case.field.type in kinds), is_stated) >= 0.9


def test_lease_gold_is_among_the_first_five_candidates():
    assert share(filter(is_stated, leases()), is_offered) >= 0.8


def test_gold_as_a_person_typed_it_reads_without_a_locale():
    paths = (LEASELENS / "history" / "v1-first-15" / "gold").glob("*.json")
    rows = [json.loads(path.read_bytes())["fields"] for path in paths]
    refused, areas = [], []
    for name, field in pack("lease").items():
        column = [row[name] for row in rows]
        conventions = conventions_of_column(field, column)
        for raw in column:
            try:
                value = read_value(field, raw, conventions)
            except Unreadable:
                refused.append(raw)
            else:
                areas += [value] if field.unit == "sqft" and value else []
    assert sorted(refused) == ["8375, 9805", "Comercial", "residendial"]
    assert max(areas) == 294020
