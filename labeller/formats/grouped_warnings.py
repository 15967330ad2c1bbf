"""Warnings that are said once, with the things that they concern."""

_SHOWN = 20


class GroupedWarnings:
    def __init__(self) -> None:
        self._subjects: dict[str, dict[str, None]] = {}

    def add(self, warning: str, subject: str | None = None) -> None:
        subjects = self._subjects.setdefault(warning, {})
        if subject is not None:
            subjects[subject] = None

    def subjects(self) -> dict[str, list[str]]:
        return {warning: list(subjects) for warning, subjects in self._subjects.items()}

    def take(self, subjects: dict[str, list[str]]) -> None:
        for warning, own in subjects.items():
            self._subjects.setdefault(warning, {}).update(dict.fromkeys(own))

    def lines(self) -> list[str]:
        return [_line(warning, list(subjects)) for warning, subjects in self._subjects.items()]


def _line(warning: str, subjects: list[str]) -> str:
    more = f" and {len(subjects) - _SHOWN:,} more" if len(subjects) > _SHOWN else ""
    return f"{warning}: {', '.join(subjects[:_SHOWN])}{more}" if subjects else warning
