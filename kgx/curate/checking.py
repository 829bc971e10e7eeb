"""Find a dictionary's faults: what loading refuses, and what loads but cannot be meant."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from pathlib import Path

from kgx.errors import InputError, ProfileError
from kgx.files import exists
from kgx.lexicon.dictionary import Dictionary, Key, Line, read_lines
from kgx.lexicon.language import Language
from kgx.lexicon.names import LATIN
from kgx.profile import DEFAULT_PROFILE, Manifest, Profile
from kgx.profile.manifest import FILE_NAME, INI_NAME
from kgx.read import find


def check(
    files: str | Path | Iterable[str | Path] = (), *, profile: str | Path = DEFAULT_PROFILE
) -> list[InputError]:
    """The faults of some dictionary files, or else of the whole profile, by file and line.

    Files are read in the profile's language. Each is a type, unless the profile puts them in one.
    A profile's folder or manifest, given in place of files, is checked as a profile.
    """
    given = [files] if isinstance(files, str | Path) else list(files)
    if len(given) == 1 and _is_profile(Path(given[0])):
        profile, given = Path(given[0]), []
    try:
        manifest = Manifest.find(profile)
    except ProfileError as error:
        return error.faults
    language = manifest.language
    types = {name: manifest.paths(t.dictionary) for name, t in manifest.settings.types.items()}
    if given:
        owners = {path.resolve(): name for name, paths in types.items() for path in paths}
        types = {}
        for path in find(given):
            types.setdefault(owners.get(path.resolve(), str(path)), []).append(path)
        faults = [f for t in types.items() for f in _refused(Dictionary.from_files, *t, language)]
        if not types:
            faults.append(InputError(", ".join(map(str, given)), "no file here; check the path"))
    else:
        faults = _refused(Profile, manifest)
    lines = {
        name: [line for path in paths for line in read_lines(path, language)]
        for name, paths in types.items()
    }
    faults += _unmeant(lines, language)
    distinct = {str(fault): fault for fault in faults}
    return sorted(distinct.values(), key=lambda fault: (fault.path, fault.line or 0))


def _is_profile(path: Path) -> bool:
    return any(path.name == name or exists(path / name) for name in (FILE_NAME, INI_NAME))


def _refused(load: Callable[..., object], *arguments: object) -> list[InputError]:
    try:
        load(*arguments)
    except ProfileError as error:
        return error.faults
    return []


def _unmeant(types: Mapping[str, list[Line]], language: Language) -> Iterator[InputError]:
    key = language.key
    labels: dict[str, dict[Key, Line]] = {kind: {} for kind in types}
    owners: dict[Key, Line] = {}
    for kind, lines in types.items():
        for line in lines:
            if (first := labels[kind].setdefault(key(line.label), line)) is not line:
                cause = f"repeats the label {_cite(first, line)}; merge the lines, or rename one"
                yield line.row.fault(f'"{line.label}" {cause}')
            elif (first := owners.setdefault(key(line.label), line)) is not line:
                cause = f"is hidden by the label {_cite(first, line)}, of another type; rename one"
                yield line.row.fault(f'"{line.label}" {cause}')
    for kind, lines in types.items():
        yield from _variant_faults(lines, labels[kind], owners, language)


def _variant_faults(
    lines: list[Line], labels: Mapping[Key, Line], owners: dict[Key, Line], language: Language
) -> Iterator[InputError]:
    """`labels` are those of one type. `owners` has the first line to claim each spelling."""
    key, own = language.key, language.code.lower()
    groups = {key(line.label): line for line in lines if line.group}
    childless = dict(groups)
    for line in lines:
        entry = key(line.label)
        seen = {entry}  # Spellings that fold alike are one fault.
        for text, tag in line.names:
            if tag not in (own, LATIN) or key(text) in seen:
                continue
            seen.add(key(text))
            listed = labels.get(key(text)) if tag == own else None
            owner = owners.setdefault(key(text), labels[entry])
            if listed and entry in groups:
                childless.pop(entry, None)
            elif listed:
                yield line.row.fault(
                    f'"{line.label}" is a leaf, but lists the entry {_cite(listed, line)}; '
                    f'mark it N if that is its child, or else remove "{text}"'
                )
            elif key(owner.label) == key(text):
                cause = f"is hidden by the label {_cite(owner, line)}; remove one of them"
                yield line.row.fault(f'"{text}", a name of "{line.label}", {cause}')
            elif owner is not labels[entry]:
                cause = f'names both "{line.label}" and {_cite(owner, line)}; keep it for one'
                yield line.row.fault(f'"{text}" {cause}')
    for line in childless.values():
        cause = "is a group with no child; list the labels of its children, or mark it L"
        yield line.row.fault(f'"{line.label}" {cause}')


def _cite(other: Line, here: Line) -> str:
    place = "line " if other.row.path == here.row.path else f"{other.row.path}:"
    return f'"{other.label}" ({place}{other.row.line})'
