"""Read what a client accepts."""

from contextlib import suppress


def preferred(header: str) -> list[str]:
    """The items of an Accept or Accept-Language header, the best first."""
    weights: dict[str, float] = {}
    for item in header.lower().split(","):
        name, *parameters = (part.strip() for part in item.split(";"))
        with suppress(ValueError):
            weights[name] = next((float(p[2:]) for p in parameters if p.startswith("q=")), 1)
    wanted = (name for name, weight in weights.items() if name and weight > 0)
    return sorted(wanted, key=lambda name: (-weights[name], name.count("*")))
