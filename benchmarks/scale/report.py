"""Each figure beside its target, printed as soon as it is known."""

from dataclasses import dataclass, field


@dataclass
class Report:
    size: int = 0
    checked: int = 0
    missed: list[str] = field(default_factory=list)

    def begin(self, size: int) -> None:
        self.size = size
        print(f"\n{size:,} documents, {size * 10:,} labels, one run", flush=True)

    def line(self, title: str, measured: str, *targets: tuple[float, float, str]) -> None:
        """A target is a figure, its limit, and their format."""
        verdicts = []
        for figure, limit, form in targets:
            words = f"{form.format(figure)} {'<=' if figure <= limit else 'MISSES'} {limit:,g}"
            verdicts.append(words)
            self.checked += 1
            if figure > limit:
                self.missed.append(f"{self.size:,} documents, {title}: {words}")
        print(f"  {title:36}{measured:34}{'; '.join(verdicts)}".rstrip(), flush=True)
