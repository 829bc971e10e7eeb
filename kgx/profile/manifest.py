"""Find and check `profile.toml`, without loading the files that it names."""

import tomllib
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import msgspec

from kgx.errors import InputError, ProfileError, UsageError, unknown
from kgx.files import exists
from kgx.lexicon.language import Language, lower, unaccented
from kgx.profile.faults import faults, type_faults
from kgx.profile.settings import FORMAT, Files, Settings
from kgx.read.text import read_text
from kgx.resources import shipped

SHIPPED = "shipped:"
"""Before a name, means the shipped profile even where a folder has that name."""
DEFAULT_PROFILE = f"{SHIPPED}plant-health"
FILE_NAME = "profile.toml"
INI_NAME = "ini.json"


@dataclass(frozen=True)
class Manifest:
    """A profile's settings, and where they are."""

    reference: str
    """`shipped:NAME` or an absolute path: `find` leads from it back to this profile."""
    path: Path
    settings: Settings

    @classmethod
    def find(cls, profile: str | Path) -> "Manifest":
        """Take the name of a shipped profile, or the path of a profile's folder or file."""
        known = _shipped_profiles()
        if isinstance(profile, str) and (name := profile.removeprefix(SHIPPED)) in known:
            local = Path(profile, FILE_NAME)
            if exists(local) and not local.samefile(known[name]):
                raise UsageError(
                    f'"{name}" is both a shipped profile and a folder here; '
                    f"write --profile {SHIPPED}{name} or --profile ./{name}"
                )
            return cls(SHIPPED + name, known[name], _read(known[name]))
        path = Path(profile).resolve()
        if not exists(path):
            problem = unknown("profile", str(profile), known)
            raise UsageError(f"{problem} (--profile also takes a folder that holds {FILE_NAME})")
        if path.is_dir():
            only_ini = exists(path / INI_NAME) and not exists(path / FILE_NAME)
            path /= INI_NAME if only_ini else FILE_NAME
        return cls(str(path), path, _read(path))

    @classmethod
    def recall(cls, reference: str, settings: Settings) -> "Manifest":
        """A manifest as it once was. Its files may have changed since, or be gone."""
        name = reference.removeprefix(SHIPPED)
        path = Path(name) if name == reference else shipped("dictionaries") / name / FILE_NAME
        return cls(reference, path, settings)

    def paths(self, files: Files) -> list[Path]:
        return [self.path.parent / name for name in ([files] if isinstance(files, str) else files)]

    @cached_property
    def language(self) -> Language:
        table = self.settings.language
        # Endings and invariable words are compared once a word has lost its accents.
        endings = tuple((_plain(old), _plain(new)) for old, new in table.endings)
        lists = table.accented, table.ordinary, table.linking, table.abbreviations
        sets = (
            frozenset(lower(s).split())
            for s in (_plain(table.invariable), *lists, table.conjunctions)
        )
        return Language(
            table.code,
            endings,
            *sets,
            repairs=table.repairs,
            run_on=table.run_on,
            garbled=table.garbled,
        )

    def fault(self, cause: str) -> InputError:
        return InputError(self.path, cause)


def _shipped_profiles() -> dict[str, Path]:
    return {path.parent.name: path for path in shipped("dictionaries").glob(f"*/{FILE_NAME}")}


def _plain(text: str) -> str:
    return unaccented(lower(text))


def _table(path: Path) -> dict[str, Any]:
    if path.suffix.lower() == ".json":
        from kgx.profile.xent import translate

        return translate(path)
    try:
        return tomllib.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        remedy = 'check that text is in straight "quotes", and that paths have /, not \\'
        raise ProfileError([InputError(path, f"not valid TOML: {error}; {remedy}")]) from None


def _read(path: Path) -> Settings:
    table = _table(path)
    if isinstance(version := table.get("format"), int) and version > FORMAT:
        causes = [f"this kgx reads profiles of format {FORMAT}, not a newer one; upgrade kgx"]
    elif not (causes := list(type_faults(table, Settings))):
        settings = msgspec.convert(table, Settings)
        if not (causes := list(faults(settings, _shipped_profiles()))):
            return settings
    raise ProfileError(InputError(path, cause) for cause in causes)
