"""The marks that link documents into families."""

from collections.abc import Sequence

from labeller.core.exact_json import dumps
from labeller.db.connection import Connection
from labeller.db.log import AMONG, PUBLISHED

# As the index marks_amends has it.
_LINKS = f"""marks INDEXED BY marks_amends WHERE instr(body, '"key":"amends"') AND {PUBLISHED}"""


def ever_amending(db: Connection, bases: Sequence[str]) -> list[str]:
    """A later mark may have taken the link back."""
    sql = f"SELECT DISTINCT doc FROM {_LINKS} AND json_extract(body, '$.value') {AMONG}"
    return db.column(sql, dumps(bases))


def ever_linked(db: Connection) -> list[str]:
    return db.column(f"SELECT DISTINCT doc FROM {_LINKS}")
