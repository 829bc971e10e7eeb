"""Entries to and from N/L rows, between colons or in a spreadsheet's cells."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from kgx.curate.entries import Entries, Entry, tell_apart
from kgx.errors import InputError
from kgx.files import replacing
from kgx.lexicon.dictionary import Dictionary, Name, read_lines
from kgx.lexicon.language import Language
from kgx.output.tables import csv_lines
from kgx.read.text import read_text

_HEADER = ["# label", "N (group) or L (leaf)", "synonyms and children (one a cell)"]
_RESERVED = re.compile(r"[:@\\\x00-\x1f\x7f-\x9f\u200b\ufeff]")
_COMMENT = re.compile(r'^(?:[\s"]*(?:#|sep=))+')
_TAG = re.compile(r"[a-z]{2,3}(-[a-z0-9]{2,8})?(?=-|$)")
# What a spreadsheet would turn into a number or a date.
_FIGURES = r"\d[\d\s.,/%eE+-]*$"
_GUARD = re.compile(rf"^'(?=[=+-]|{_FIGURES})|(?<=;)'(?=\"*[=+-])")


def read(path: Path, language: Language, notes: list[str], *, sheet: bool) -> Entries:
    dictionary = Dictionary.from_files("", [path], language)
    key, own = language.key, language.code.lower()
    text = read_text(path).split("\n")

    def plain(cell: str) -> str:
        return _GUARD.sub("", cell) if sheet else cell

    labels = {key(label): label for label in dictionary.concepts}
    entries = {
        c.label: Entry(plain(c.label), [], [*c.children]) for c in dictionary.concepts.values()
    }
    children = {(c.label, child) for c in dictionary.concepts.values() for child in c.children}
    met = {(label, Name(entry.label, own)) for label, entry in entries.items()}
    for line in read_lines(path, language):
        label = labels[key(line.label)]
        for name, tag in [Name(line.label, own), *line.names]:
            is_child = tag == own and (label, labels.get(key(name))) in children
            if not is_child and (label, new := Name(plain(name), tag)) not in met:
                met.add((label, new))
                entries[label].names.append(new)
        # A colon in a column of notes splits no name.
        if sheet and _last_words(text[line.row.line - 1].split(":")[:-1]) & _last_words(
            line.row.cells
        ):
            notes.append(f"line {line.row.line}: a colon splits a cell into several names")
    return entries


def _last_words(cells: list[str]) -> set[str]:
    return {word for cell in cells for word in re.findall(r"\w+", cell)[-1:]}


def write(entries: Entries, path: Path, language: Language, notes: list[str], sign: str) -> None:
    """`sign` goes between cells: a colon for N/L, or else the spreadsheet's separator."""
    _respell(entries, notes)
    tell_apart(entries, language, notes)
    _drop_false_children(entries, language, notes)
    own = language.code.lower()
    rows = [
        [
            entry.label,
            "N" if entry.children else "L",
            *(text if tag == own else f"{text}@{tag}" for text, tag in entry.names),
            *(entries[child].label for child in entry.children),
        ]
        for entry in entries.values()
    ]
    data = _joined(([*row, ""] for row in rows), ":", "\n") if sign == ":" else _sheet(rows, sign)
    _read_back(data, entries, path, language, sheet=sign != ":")
    with replacing(path) as stream:
        stream.write(data.encode())


def _joined(rows: Iterable[list[str]], sign: str, end: str) -> str:
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=sign, lineterminator=end).writerows(rows)
    return buffer.getvalue()


def _sheet(rows: list[list[str]], sign: str) -> str:
    """Excel takes a file for UTF-8 only if it starts with a byte order mark."""
    guarded = ([re.sub(f"^(?={_FIGURES})", "'", cell) for cell in row] for row in rows)
    return "\ufeff" + _joined(csv.reader(io.StringIO(csv_lines([_HEADER, *guarded]))), sign, "\r\n")


def _respell(entries: Entries, notes: list[str]) -> None:
    def held(text: str) -> str:
        tidy = " ".join(unicodedata.normalize("NFC", text.replace("\xad", "")).split())
        name = " ".join(_COMMENT.sub("", _RESERVED.sub(" ", tidy)).split())
        if not re.search(r"[^\W_]", name):
            notes.append(f'"{text}" is left out: a name needs a letter or a digit')
            return ""
        if name != tidy:
            notes.append(f'"{text}" is written "{name}": N/L cannot hold all of its signs')
        return name

    for entry in entries.values():
        names = []
        for text, tag in entry.names:
            if not (short := _TAG.match(tag)) or short[0] != tag:
                outcome = f'is tagged "{short[0]}"' if short else "is left out"
                notes.append(f'"{text}" {outcome}: N/L cannot hold the tag "{tag}"')
            if short and (name := held(text)):
                names.append(Name(name, short[0]))
        entry.label, entry.names = held(entry.label) or "unnamed", list(dict.fromkeys(names))


def _drop_false_children(entries: Entries, language: Language, notes: list[str]) -> None:
    labels = {language.key(entry.label): entry for entry in entries.values()}
    for group in (entry for entry in entries.values() if entry.children):
        for name in [name for name in group.names if name.tag == language.code.lower()]:
            if (other := labels.get(language.key(name.text), group)) is not group:
                group.names.remove(name)
                notes.append(
                    f'"{name.text}", a synonym of the group "{group.label}", is left out: '
                    f'N/L would read it as the entry "{other.label}"'
                )


def _read_back(data: str, entries: Entries, path: Path, language: Language, *, sheet: bool) -> None:
    """Refuse to write what would not load as it was meant."""

    def facts(entries: Entries) -> dict[str, tuple[set[Name], set[str]]]:
        own = language.code.lower()
        return {
            e.label: ({Name(e.label, own), *e.names}, {entries[c].label for c in e.children})
            for e in entries.values()
        }

    with TemporaryDirectory() as folder:
        (draft := Path(folder, "draft")).write_bytes(data.encode())
        found = facts(read(draft, language, [], sheet=sheet))
    if changed := [
        f'"{label}"' for label, meant in facts(entries).items() if found.get(label) != meant
    ]:
        cause = f"not written: {', '.join(changed)} would be misread; simplify the punctuation"
        raise InputError(path, cause)
