"""Other people's contracts and labels, which live beside the checkout and are never copied into it."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
CORPORA = SHARED / "corpora"
HARNESSES = SHARED / "harnesses"
CONTRACTIX = HARNESSES / "contractix"
LEASELENS = HARNESSES / "leaselens"

needs_shared = pytest.mark.skipif(not HARNESSES.is_dir(), reason="the real data in ../shared is absent")
