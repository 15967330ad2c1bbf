"""Which widget stands where, and what it draws."""

from typing import TYPE_CHECKING, NamedTuple

from textual.geometry import Region

from labeller.core.field_types import show_value
from labeller.core.schema import Field
from labeller.tui.bars import footer, header, message_rows
from labeller.tui.bindings import key_for
from labeller.tui.cell_lines import NARROW, rules_rows
from labeller.tui.field_list import fields_panel
from labeller.tui.lines import fit, wrap
from labeller.tui.session import Session
from labeller.tui.widgets.base import LinesWidget, PlacedWidget
from labeller.tui.widgets.panel import Panel, PanelWidget
from labeller.workspace.review.document_views import FullView

if TYPE_CHECKING:
    from labeller.pictures.requests import PictureRequest

SMALLEST = 60, 16
_BESIDE_A_PAGE = 46
"""The width of the fields, where a page needs the rest."""
_PAGE_WIDTH = 80
"""With less than this beside the fields, a page takes the whole width, over the cell in focus."""


class Placement(NamedTuple):
    name: str
    """The same name is the same widget from one frame to the next."""
    widget: type[PlacedWidget]
    area: Region
    content: object
    layer: str = "panes"


class PaneAreas(NamedTuple):
    """Borders included."""

    body: Region
    text: Region
    rules: Region
    column: Region
    """The fields and the detail together."""
    fields: Region
    detail: Region


def pane_areas(session: Session, width: int, height: int) -> PaneAreas:
    body = Region(0, 1, max(width, SMALLEST[0]), max(height, SMALLEST[1]) - 3)
    width, height = body.size
    if session.mode.room == "wide":
        text, panel = body.split_horizontal(-min(session.mode.lines_wanted(height), height * 3 // 5))
        return PaneAreas(body, text, Region(), panel, Region(), panel)
    if session.page and width - _BESIDE_A_PAGE < _PAGE_WIDTH:
        text, panel = body.split_horizontal(
            -max(8, height * (2 if session.mode.room == "detail" else 3) // 6)
        )
        return PaneAreas(body, text, Region(), panel, Region(), panel)
    if session.page:
        text, column = body.split_vertical(-max(_BESIDE_A_PAGE, width // 3))
        above, rules = column.split_horizontal(-(height // 5)) if height >= 30 else (column, Region())
        fields = 1 + min(len(session.view.outline), max(4, above.height // 3))
        return PaneAreas(body, text, rules, above, *above.split_horizontal(fields))
    text, column = body.split_vertical(-min(max(width * 9 // 20, min(42, width // 2)), 96))
    # In a narrow list the value in focus may take a row of its own.
    listed = len(session.view.outline) + (1 if inside(column).width < NARROW else 0)
    fields = 1 + min(listed, max(4, height * 3 // 10 if height < 26 else height * 2 // 5))
    if height - fields < 34:
        text, rules = text.split_horizontal(-max(5, height // 4))
    else:
        column, rules = column.split_horizontal(-((height - fields) // 3))
    return PaneAreas(body, text, rules, column, *column.split_horizontal(fields))


def inside(area: Region) -> Region:
    """Within a panel's border and padding."""
    return area.shrink((1, 2, 1, 2))


def fit_text(session: Session, width: int, height: int) -> None:
    """Before any key is handled, since where the text scrolls to depends on its size."""
    session.pane_size = inside(pane_areas(session, width, height).text).size
    if session.pane:
        session.pane.resize(*session.pane_size)
    if session.pages and session.page:
        session.pages.resize(*session.pane_size)


def placements(session: Session, width: int, height: int) -> list[Placement]:
    """One frame. A later placement covers an earlier one."""
    if width < SMALLEST[0] or height < SMALLEST[1]:
        words = f"labeller needs at least {SMALLEST[0]} columns and {SMALLEST[1]} lines."
        rows = wrap([(words, "warn")], max(width, 4))
        lines = [fit(rows[y] if y < len(rows) else [], width) for y in range(height)]
        return [Placement("too small", LinesWidget, Region(0, 0, width, height), lines)]
    body = _body(session, pane_areas(session, width, height))
    # A long refusal is worth more than the bottom of the panes.
    said = message_rows(session, width)
    return [
        Placement("header", LinesWidget, Region(0, 0, width, 1), [header(session, width)]),
        *body,
        Placement(
            "message", LinesWidget, Region(0, height - 1 - len(said), width, len(said)), said, "message"
        ),
        Placement("footer", LinesWidget, Region(0, height - 1, width, 1), [footer(session, width)]),
    ]


def wanted_picture(
    session: Session, frame: list[Placement], theme: str
) -> "tuple[Region, PictureRequest] | None":
    """A terminal draws a picture over all text, so it ends above a notice or a long message."""
    area = next((inside(each.area) for each in frame if each.name == "page"), None)
    if not (area and session.page):
        return None
    covering = (each.area for each in frame if each.layer in ("notice", "message"))
    rows = min((cover.y - area.y for cover in covering if cover.overlaps(area)), default=area.height)
    request = session.page.request(session.mode.highlights(), theme, rows) if rows > 0 else None
    return request and (area._replace(height=rows), request)


def _placed(name: str, area: Region, panel: Panel) -> list[Placement]:
    placed = [Placement(name, PanelWidget, area, panel)]
    if inset := panel.inset:
        x, y, width, _ = inside(area)
        rows = Region(x + inset.indent, y + inset.rows.start, width, len(inset.rows)).intersection(
            inside(area)
        )
        placed.append(Placement(f"{name} inset", inset.widget, rows, inset.content, "insets"))
    return placed


def _body(session: Session, areas: PaneAreas) -> list[Placement]:
    mode = session.mode
    area = {"body": areas.body, "detail": areas.detail}.get(mode.room, areas.column)
    has_fields = mode.room == "detail" and bool(areas.fields)
    panel = mode.panel(*inside(area).size)
    panel = panel._replace(active=len(session.modes) > 1, open_top=has_fields)
    placed = _placed("mode", area, panel)
    if mode.room == "body":
        return placed
    if has_fields:
        fields = fields_panel(session, areas.fields.width - 4, areas.fields.height - 1)
        placed += _placed("fields", areas.fields, fields)
    if page := session.page:
        placed += _placed("page", areas.text, page.panel(mode.highlights()))
    else:
        placed += _placed("text", areas.text, _text(session, *inside(areas.text).size))
    if areas.rules:
        placed += _placed("rules", areas.rules, _rules(session, *inside(areas.rules).size))
    if session.notice:
        placed.append(_notice(session, areas))
    return placed


def _notice(session: Session, areas: PaneAreas) -> Placement:
    title, *lines = session.notice
    width, room = areas.text.width, areas.body.height
    rows = [row for line in lines for row in wrap([(line, "")], width - 4, 2)]
    height = min(room, max(len(rows) + 2, 5, room // 4))
    area = Region(0, areas.body.bottom - height, width, height)
    return Placement("notice", PanelWidget, area, Panel(title, rows, active=True), "notice")


def _text(session: Session, width: int, height: int) -> Panel:
    if session.pane is None:
        return _without_text(session, width)
    panel = session.pane.panel(session.mode.highlights(), width, height)
    return panel._replace(active=session.mode.selects)


def _without_text(session: Session, width: int) -> Panel:
    view = session.view
    rows = wrap(
        [("This document has no text. `labeller add FILE` attaches a file of the same name.", "dim")], width
    )
    for key, value in view.info.carried.items() if isinstance(view, FullView) else ():
        rows += wrap([(f"{key}: ", "accent"), (show_value(Field(), value), "")], width, 2, 6)
    return Panel("No text", rows)


def _rules(session: Session, width: int, height: int) -> Panel:
    if aside := session.mode.aside(width, height):
        return aside
    field, rules = session.focus.cell_view.field, session.governing()
    about = field.description or "No rule names this field yet. Write one in guidelines.md."
    title = " ".join(["Rules", *(rule.id for rule in rules)])
    rows = []
    # The rule of a whole object may say nothing of this key.
    is_key = bool(session.view.targets[field.name].key_path)
    if is_key and field.description and not any(field.description in rule.text for rule in rules):
        rows = wrap([(field.description, "")], width, most=max(1, height - len(rules)))
    rows += rules_rows(rules, width, height - len(rows))
    return Panel(title, rows or wrap([(about, "dim")], width), key_for("guidelines"))
