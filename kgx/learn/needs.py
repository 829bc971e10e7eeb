"""The optional libraries of learning."""

from importlib.util import find_spec

from kgx.errors import KgxError

_LIBRARIES = "numba", "sklearn", "snowballstemmer", "spacy"


def check_installed() -> None:
    if not all(map(find_spec, _LIBRARIES)):
        raise KgxError("learned models need an extra; run: pip install 'kgx-builder[learn]'")
