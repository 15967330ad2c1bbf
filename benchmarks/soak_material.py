"""Fields with parts, a list's draft and an extractor, for the kill and contention trials."""

from labeller.core.schema import Value
from labeller.workspace.review.reviews import Review
from labeller.workspace.review.row_lists import Basis, Row, RowList

PART_FIELDS = """
[types.lease.fields.parties]
type = "object"
keys = { landlord = "name", tenant = "name" }

[types.lease.fields.schedule]
type = "list"
of = { type = "object", keys = { year = "integer", rent = "money" } }
"""
EXTRACTOR = 'def extract(text):\n    return {"base_rent_amount": len(text), "rent_frequency": "monthly"}\n'


def schedule(rows: int) -> list[Value]:
    return [{"year": year, "rent": 1000 + rows} for year in range(1, rows + 1)]


def write_draft(review: Review, doc: str, values: list[Value]) -> None:
    """As the grid does after a key. Raises NotSaved."""
    field = review.ws.schema.type("lease").fields["schedule"]
    rows = RowList(field, (Row(number, value, "accepted") for number, value in enumerate(values)))
    review.drafts.of(doc, "schedule").write(Basis(None, "", ()), rows)
