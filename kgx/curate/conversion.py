"""Convert a dictionary between N/L, a spreadsheet, SKOS and OWL."""

import re
from collections.abc import Iterable
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from kgx.curate import tabular
from kgx.curate.entries import Entries, tell_apart
from kgx.errors import InputError, UsageError, unknown
from kgx.files import exists
from kgx.lexicon.language import Language
from kgx.profile import DEFAULT_PROFILE, Manifest
from kgx.rdf.export import SYNTAXES
from kgx.rdf.terms import Terms, checked_base

FORMATS = ("nl", "csv", "skos", "owl")
_EXTENSIONS = {".txt": "nl", ".csv": "csv", ".tsv": "csv"} | dict.fromkeys(SYNTAXES, "skos")
_EXTENSIONS[".owl"] = "owl"
_WORKBOOKS = ".xlsx", ".xls", ".ods"


class Conversion(NamedTuple):
    entries: int
    notes: list[str]
    """Each name or link that had to be changed or left out."""


def convert(
    source: str | Path,
    target: str | Path,
    *,
    source_format: str | None = None,
    target_format: str | None = None,
    profile: str | Path = DEFAULT_PROFILE,
    language: str | None = None,
    base: str | None = None,
) -> Conversion:
    """Write `source` as `target`. Formats default to what the extensions and the content say.

    `language` is the code of the labels, and `base` the start of IRIs; the profile has defaults.
    """
    source, target, manifest = Path(source), Path(target), Manifest.find(profile)
    if exists(source) and exists(target) and source.samefile(target):
        raise UsageError(f"{target} is the input; write to another file")
    if language and not re.fullmatch(r"[a-z]{2,3}(-[A-Za-z0-9]{2,8})?", language):
        raise UsageError(f'--language "{language}" is not a language code, such as "en"')
    spoken = replace(manifest.language, code=(language or manifest.language.code).lower())
    base = checked_base(base or f"{Terms(manifest.settings).namespace}/{quote(source.stem)}")
    kind = _format(target, target_format, "--to")
    notes: list[str] = []
    if not (entries := _read(source, source_format, spoken, notes)):
        raise InputError(source, "no entry, SKOS concept or OWL class here; check the file")
    if kind == "nl":
        tabular.write(entries, target, spoken, notes, ":")
    elif kind == "csv":
        # Where the decimal mark is a comma, spreadsheets expect semicolons.
        sign = "," if spoken.code.partition("-")[0] == "en" else ";"
        sign = "\t" if target.suffix.lower() == ".tsv" else sign
        tabular.write(entries, target, spoken, notes, sign)
    else:
        from kgx.curate import owl, rdffiles, skos

        tell_apart(entries, spoken, notes)
        writer = owl.ntriples if kind == "owl" else skos.ntriples
        rdffiles.write(writer(entries, base, spoken.code), target, base)
    return Conversion(len(entries), list(dict.fromkeys(notes)))


def _format(path: Path, given: str | None, option: str) -> str:
    if given and given not in FORMATS:
        raise UsageError(unknown("format", given, FORMATS))
    if kind := given or _EXTENSIONS.get(path.suffix.lower()):
        return kind
    if path.suffix.lower() in _WORKBOOKS:
        raise UsageError(f"{path}: kgx has no workbook format; use .csv, as any spreadsheet can")
    raise UsageError(f"{path}: {unknown('extension', path.suffix, _EXTENSIONS)} (or give {option})")


def _read(path: Path, given: str | None, language: Language, notes: list[str]) -> Entries:
    if (kind := _format(path, given, "--from")) in ("nl", "csv"):
        return tabular.read(path, language, notes, sheet=kind == "csv")
    from kgx.curate import owl, rdffiles, skos

    graph = rdffiles.read(path)
    if given == "owl" or not (given or skos.concepts(graph)):
        _refuse_cycle(path, ((str(parent), str(child)) for child, parent in owl.links(graph)))
        return owl.read(graph, language.code, notes)
    entries = skos.read(graph, language.code, notes)
    _refuse_cycle(path, ((key, child) for key in entries for child in entries[key].children))
    return entries


def _refuse_cycle(path: Path, links: Iterable[tuple[str, str]]) -> None:
    sorter: TopologicalSorter[str] = TopologicalSorter()
    for parent, child in links:
        sorter.add(child, parent)
    try:
        sorter.prepare()
    except CycleError as error:
        cause = f"a group contains itself: {' > '.join(error.args[1])}; remove one of these links"
        raise InputError(path, cause) from None
