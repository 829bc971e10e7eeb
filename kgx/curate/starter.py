"""Start a profile, from the template or from a copy of another."""

import json
from pathlib import Path

from kgx.errors import InputError, ProfileError
from kgx.files import exists, replacing
from kgx.profile import Manifest, Profile
from kgx.read import find
from kgx.read.text import read_bytes, read_text
from kgx.resources import shipped

SAMPLES = "samples"
"""The folder of a profile that holds documents to try it on."""


def init(folder: str | Path, *, profile: str | Path | None = None) -> Path:
    """Write a profile that runs into `folder`, and return its manifest. Nothing is overwritten."""
    folder = Path(folder)
    # The template lies a level down, where it is not taken for a shipped profile.
    source = Manifest.find(profile or shipped("dictionaries") / "_starter" / "template").path
    copies = {folder / path.relative_to(source.parent): path for path in _files(source)}
    if taken := [str(path) for path in copies if exists(path) or path.is_symlink()]:
        raise InputError(", ".join(taken), "already there; name another folder")
    try:
        for path, original in copies.items():
            _copy(original, path)
        Profile.load(folder / source.name)
    except BaseException as error:
        for path in filter(exists, copies):
            path.unlink()
        if isinstance(error, ProfileError):
            cause = "its copy does not load; mend it, and keep all its files in its own folder"
            raise ProfileError([InputError(source, cause), *error.faults]) from None
        raise
    return folder / source.name


def _files(manifest: Path) -> list[Path]:
    """The whole folder, but only what an `ini.json` names, as it often lies beside a corpus."""
    paths = list(find([manifest.parent]))
    if manifest.suffix.lower() != ".json":
        return paths
    text = json.dumps(json.loads(read_text(manifest)), ensure_ascii=False)
    return [path for path in paths if path == manifest or f'{path.name}"' in text]


def _copy(original: Path, path: Path) -> None:
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        cause = f"cannot be made a folder: {error.strerror}; name another"
        raise InputError(path.parent, cause) from None
    with replacing(path) as stream:
        stream.write(read_bytes(original))
