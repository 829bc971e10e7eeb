"""Optional libraries, and the commands that install them."""

import shlex
import sys
from importlib.util import find_spec

from kgx.errors import KgxError

_LIBRARIES = "numba", "sklearn", "spacy"


def python_command(*words: str) -> str:
    """A command for this Python. The `pip` or `python` on the PATH may be another's."""
    return shlex.join([sys.executable, "-m", *words])


def install_command(extra: str) -> str:
    """pip reads the extra from the installed kgx, so it works wherever that came from."""
    return python_command("pip", "install", f"kgx-builder[{extra}]")


def download_command(model: str) -> str:
    return python_command("spacy", "download", model)


def check_installed(*libraries: str) -> None:
    """By default, those that learning relations, and applying a kernel, need."""
    if not all(map(find_spec, libraries or _LIBRARIES)):
        raise KgxError(f"learned models need an extra; run: {install_command('learn')}")
