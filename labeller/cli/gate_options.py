"""The options that `score` and `gate` share."""

from pathlib import Path
from typing import Annotated, Any

import typer


def _limit(name: str, help: str) -> Any:
    return typer.Option(name, metavar="METRIC=SHARE", help=f"{help} May be repeated.")


Gate = Annotated[bool, typer.Option("--gate", help="Exit with 1 below a floor, or on a regression.")]
PinOption = Annotated[bool, typer.Option("--pin", help="Write this score as the baseline.")]
BaselineFile = Annotated[Path | None, typer.Option(metavar="FILE", help="Default: labeller-baseline.json.")]
Floors = Annotated[list[str] | None, _limit("--floor", "The least that passes, as in f1=0.8.")]
Ceilings = Annotated[list[str] | None, _limit("--ceiling", "The most that passes, where lower is better.")]
Allowed = Annotated[list[str] | None, _limit("--allow", "How much worse than the baseline still passes.")]
OnSample = Annotated[
    bool, typer.Option("--sample", help="Estimate for the whole collection, from the sample.")
]
