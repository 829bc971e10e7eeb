"""The layout of a graph folder.

`kgx.sqlite` is the record. Each `index-N` is derived from it, and is never written once it is
finished. `graph.json` names the current one, and is replaced in one step, so readers need no lock
and never see a build half done.
"""

import re
from pathlib import Path

import msgspec
from pyoxigraph import Store

from kgx.errors import GraphError, UsageError
from kgx.files import RECORD, exists, replacing
from kgx.profile import Manifest, Settings
from kgx.read.text import refusal

FORMAT = 1
STATE, LOCK, KEPT_QUERIES = "graph.json", "kgx.lock", "kept-queries"
TRIPLES, COLUMNS, WORDS = "oxigraph", "columns.duckdb", "words.sqlite"
"""In an index: the same graph for any SPARQL and for questions, and its documents' words."""
OWN_RECORD = b"kgx1"
"""SQLite's "application id", which a database holds at this offset:"""
_OWN_RECORD_AT = 68
_DERIVED = re.compile(rf"index-\d+|\.{re.escape(STATE)}\.\d+\.part")


class State(msgspec.Struct, frozen=True):
    """The last finished build."""

    profile: str
    base: str
    fingerprint: str
    generation: int
    settings: Settings
    identity: str
    """Random, and kept for life: it tells this graph from another with the same base."""
    triples: int = 0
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


def open_triples(folder: Path, state: State) -> Store:
    return Store.read_only(str(index_path(folder, state.generation) / TRIPLES))


def derived(folder: Path) -> list[Path]:
    """The indexes, and the drafts of the state that a killed build left."""
    return [path for path in folder.iterdir() if _DERIVED.fullmatch(path.name)]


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


def finished_state(folder: Path) -> State:
    if state := read_state(folder):
        return state
    if exists(folder / RECORD):
        cause = "its first build has not finished; wait for it, or run it again to go on"
        raise GraphError(f"{folder}: {cause}")
    raise GraphError(f"{folder}: no graph here; run kgx build, or name one with --graph")


def write_state(folder: Path, state: State) -> None:
    with replacing(folder / STATE) as file:
        file.write(msgspec.json.format(msgspec.json.encode(state)) + b"\n")


def claim(folder: Path) -> None:
    """Make sure that a build may write to the folder."""
    if "?" in str(folder.absolute()):  # DuckDB takes what follows for the query of a URL.
        raise GraphError(
            f'{folder.absolute()}: a graph\'s path cannot hold "?"; give --graph another'
        )
    if not (folder / RECORD).is_file():
        if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
            raise GraphError(f"{folder}: not a kgx graph; give --graph a new or empty folder")
        folder.mkdir(parents=True, exist_ok=True)
        (folder / RECORD).touch()
    with (folder / RECORD).open("rb") as record:
        header = record.read(_OWN_RECORD_AT + len(OWN_RECORD))
    if header and header[_OWN_RECORD_AT:] != OWN_RECORD:
        remedy = "restore it from a backup, or build into a new folder"
        raise GraphError(f"{folder / RECORD}: damaged, or not the record of a kgx graph; {remedy}")
