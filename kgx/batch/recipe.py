"""What another process needs to load the same profile, on this machine or on another."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path, PureWindowsPath
from typing import get_args

from msgspec import Struct, structs

from kgx.batch import work
from kgx.errors import KgxError
from kgx.profile import Profile
from kgx.profile.manifest import SHIPPED, Manifest
from kgx.profile.settings import File, Files, Settings
from kgx.read.text import read_bytes


@dataclass(frozen=True)
class Recipe:
    reference: str
    written: Settings
    settings: Settings
    """Those in use, which a program may have changed since the profile was loaded."""
    fingerprint: str
    files: dict[str, bytes] | None = None
    """The manifest, then each file under the name that the settings give it."""
    folder: str = ""
    """Where the files are unpacked."""

    @classmethod
    def of(cls, profile: Profile) -> "Recipe":
        manifest = profile.manifest
        return cls(manifest.reference, manifest.settings, profile.settings, profile.fingerprint)

    @classmethod
    def to_send(cls, profile: Profile) -> "Recipe":
        """With the files of a profile that is not shipped."""
        manifest = profile.manifest
        if manifest.reference.startswith(SHIPPED):
            return cls.of(profile)
        names = [manifest.path.name, *_file_names(manifest.settings)]
        files = {name: read_bytes(manifest.paths(name)[0]) for name in names}
        return replace(cls.of(profile), files=files)

    def extractor(self, converter: work.Converter[object]) -> work.Work:
        profile = Profile(self._manifest())
        if profile.fingerprint != self.fingerprint:
            raise KgxError(
                f'the profile "{self.settings.name}" is not the same for a worker; run again if '
                "its files have just changed, or else install the same kgx everywhere"
            )
        profile.settings = self.settings
        return work.extractor(profile, converter)

    def _manifest(self) -> Manifest:
        if self.files is None:
            return Manifest.recall(self.reference, self.written)
        copies = {}
        for number, (name, data) in enumerate(self.files.items()):
            copies[name] = Path(self.folder, str(number), PureWindowsPath(name).name)
            copies[name].parent.mkdir(exist_ok=True)
            copies[name].write_bytes(data)
        return _Unpacked(self.reference, next(iter(copies.values())), self.written, copies)


@dataclass(frozen=True)
class _Unpacked(Manifest):
    copies: dict[str, Path]

    def paths(self, files: Files) -> list[Path]:
        return [self.copies[name] for name in _listed(files)]


def _listed(files: Files) -> list[str]:
    return [files] if isinstance(files, str) else list(files)


def _file_names(value: object, kind: object = None) -> Iterator[str]:
    """The files are found by the types of the settings, so that a new setting is not missed."""
    if isinstance(value, Struct):
        for field in structs.fields(value):
            yield from _file_names(getattr(value, field.name), field.type)
    elif isinstance(value, dict):
        for item in value.values():
            yield from _file_names(item, get_args(kind)[1])
    elif kind in (File, File | None, Files) and isinstance(value, str | tuple):
        yield from _listed(value)
