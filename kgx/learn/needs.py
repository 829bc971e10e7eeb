"""The optional libraries of learning."""

from importlib.util import find_spec

from kgx.errors import KgxError

_LIBRARIES = "numba", "sklearn", "spacy"


def check_installed(*libraries: str) -> None:
    """By default, those that learning relations, and applying a kernel, need."""
    if not all(map(find_spec, libraries or _LIBRARIES)):
        raise KgxError("learned models need an extra; run: pip install 'kgx-builder[learn]'")
