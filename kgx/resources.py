"""Find the data that ships with kgx."""

from pathlib import Path
from typing import Literal


def shipped(kind: Literal["dictionaries", "ontology", "queries"]) -> Path:
    """The folder is inside an installed wheel, and beside the package in a checkout."""
    package = Path(__file__).parent
    installed = package / "data" / kind
    return installed if installed.is_dir() else package.parent / kind
