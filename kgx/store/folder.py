"""The layout of a graph folder.

`kgx.sqlite` is the record. Each `index-N` is a finished Oxigraph store derived from it, never
written again. `graph.json` names the current one, and is replaced in one step, so readers need no
lock and never see a build half done.
"""

from pathlib import Path

import msgspec
from pyoxigraph import Store

from kgx.errors import GraphError, UsageError
from kgx.files import RECORD, exists, replacing
from kgx.profile import Manifest, Settings
from kgx.read.text import refusal

FORMAT = 1
STATE, LOCK, KEPT_QUERIES = "graph.json", "kgx.lock", "kept-queries"


class State(msgspec.Struct, frozen=True):
    """The last finished build."""

    profile: str
    base: str
    fingerprint: str
    generation: int
    settings: Settings
    identity: str
    """Random, and kept for life: it tells this graph from another with the same base."""
    format: int = FORMAT

    def check_name(self, folder: Path, manifest: Manifest) -> None:
        if (name := manifest.settings.name) != self.settings.name:
            raise UsageError(
                f'{folder} was built with another profile, "{self.settings.name}"; '
                f'give --graph another folder for "{name}"'
            )

    def checked_profile(self, folder: Path) -> str:
        if Path(self.profile).is_absolute() and not exists(self.profile):
            raise GraphError(
                f"{folder}: built with the profile {self.profile}, which is no longer there; "
                "give its new place with --profile"
            )
        return self.profile


def index_path(folder: Path, generation: int) -> Path:
    return folder / f"index-{generation}"


def open_index(folder: Path, state: State) -> Store:
    return Store.read_only(str(index_path(folder, state.generation)))


def check_format(folder: Path, version: int) -> None:
    if version > FORMAT:
        raise GraphError(f"{folder}: written by a newer kgx (format {version}); upgrade kgx")


def read_state(folder: Path) -> State | None:
    """None if no build has finished there."""
    path = folder / STATE
    try:
        if not (folder / RECORD).is_file() or not path.is_file():
            return None
        fields = msgspec.json.decode(path.read_bytes(), type=dict)
        check_format(folder, msgspec.convert(fields.get("format"), int))
        return msgspec.convert(fields, State)
    except PermissionError as error:
        raise GraphError(str(refusal(folder, error))) from None
    except (OSError, msgspec.DecodeError) as error:
        remedy = "delete this file and build again, with the graph's --profile and --base"
        raise GraphError(f"{path}: {error}; {remedy}") from None


def write_state(folder: Path, state: State) -> None:
    with replacing(folder / STATE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(state)) + b"\n")


def claim(folder: Path) -> None:
    """Make sure that a build may write to the folder."""
    if not (folder / RECORD).is_file():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise GraphError(f"{folder}: not a kgx graph; give --graph a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / RECORD).touch()
