"""The keys that hints name, for the layers that cannot see the screen's bindings."""

OWN_KEYS: dict[tuple[str, str], str] = {}
"""By mode and action. The screen fills it in."""


def key_or(usual: str, action: str, mode: str = "review") -> str:
    return OWN_KEYS.get((mode, action), usual)
