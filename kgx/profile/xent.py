"""Translate x.ent's `ini.json` into the table that a `profile.toml` would give."""

import json
import re
from collections.abc import Iterator
from pathlib import Path, PureWindowsPath
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from kgx.errors import InputError, ProfileError, unknown
from kgx.files import exists
from kgx.lexicon.rows import read_rows
from kgx.profile.manifest import SHIPPED, Manifest
from kgx.profile.settings import COLUMNS
from kgx.profile.tags import HEADER_FIELDS, known_tags
from kgx.read.text import read_text

Table = dict[str, Any]
_Count = Annotated[int, Meta(ge=1)]
_Words = Annotated[int, Meta(ge=0)]


class _File(Struct):
    file: str = ""
    tag: str = ""


class _Dico(Struct):
    tag: str
    file: str
    type: str = ""
    node: bool = False
    col_key: _Count = 1
    col_val: str = ""
    get: _Count | None = None


class _Result(Struct):
    tag: str
    tag_unitex: str = ""
    get: _Count | None = None


class _Unitex(Struct):
    result: list[_Result] = []


class _Relation(Struct):
    type: Literal[1, 2] = 1
    """1 is by structure, and 2 by window."""
    left: _Words | None = None
    right: _Words | None = None
    root: str = ""
    link: list[str] = []


class _Ini(Struct):
    dico: list[_Dico]
    unitex: _Unitex = msgspec.field(default_factory=_Unitex)
    relation: _Relation = msgspec.field(default_factory=_Relation)
    avoid: _File | None = None
    replace: _File | None = None
    stopword: _File | None = None
    blacklist: list[_File] = []


def translate(path: Path) -> Table:
    """What `ini.json` does not say comes from the shipped profile that `x-ent.toml` names."""
    translator = _Translator(path, _parse(path))
    table = translator.table()
    if translator.faults:
        raise ProfileError(translator.faults)
    return table


def _parse(path: Path) -> _Ini:
    try:
        return msgspec.convert(json.loads(read_text(path), object_hook=_typed), _Ini)
    except json.JSONDecodeError as error:
        fault = InputError(path, f"not valid JSON: {error.msg}", error.lineno)
    except (ValueError, RecursionError) as error:
        cause = str(error).replace("$.", "").replace(" | null", "")
        fault = InputError(path, f"{cause}; docs/x-ent.md describes ini.json")
    raise ProfileError([fault])


def _typed(table: Table) -> Table:
    """x.ent writes numbers and truth values as strings, and "" or "all" for no setting."""
    typed = {}
    for key, value in table.items():
        if key == "col_val":
            typed[key] = str(value)
        elif value not in ("", None) and (key, value) != ("get", "all"):
            is_plain = isinstance(value, str) and re.fullmatch(
                "(?i)true|false|0|[1-9][0-9]*", value
            )
            typed[key] = json.loads(value.lower()) if is_plain and key != "tag" else value
    return typed


class _Translator:
    def __init__(self, path: Path, ini: _Ini) -> None:
        self._path, self._ini, self._known = path, ini, known_tags()
        self._lender = Manifest.find(SHIPPED + self._known.profile)
        self._lent: Table = json.loads(msgspec.json.encode(self._lender.settings))
        self._names: dict[str, str] = {}
        """The type of each tag."""
        self._types: dict[str, Table] = {}
        self._header: Table = {}
        self.faults: list[InputError] = []

    def table(self) -> Table:
        ini, lent, settings = self._ini, self._lent, self._lender.settings
        for dico in ini.dico:
            self._add_dictionary(dico)
        for result in ini.unitex.result:
            self._add_pattern(result)
        for blacklist in ini.blacklist:
            if (kind := self._types.get(self._names.get(blacklist.tag, ""), {})).get("dictionary"):
                kind.setdefault("exclude", []).extend(self._files(blacklist))
        if self._known.tags["r"] in self._types:
            self._header |= {k: v for k, v in lent["header"].items() if k not in HEADER_FIELDS}
        stop_words = [r for f in self._files(ini.stopword) for r in read_rows(Path(f), self.faults)]
        ordinary = " ".join([settings.language.ordinary, *(row.cells[0] for row in stop_words)])
        relations = dict(self._relations())
        return {
            "name": settings.name,
            "borrows": self._known.profile,
            "grammars": list(map(str, self._lender.paths(settings.grammars))),
            "ignore": list(map(str, self._lender.paths(settings.ignore))),
            "spellings": self._files(ini.replace),
            "language": lent["language"] | {"ordinary": ordinary},
            "types": self._types,
            "header": self._header,
            "structure": self._structure(relations),
            "attributes": lent["attributes"],
            "relations": relations,
        }

    def _fault(self, cause: str) -> None:
        self.faults.append(InputError(self._path, cause))

    def _files(self, entry: _File | _Dico | None) -> list[str]:
        """An entry's file. Its path is often that of another machine, so its name alone will do."""
        if not entry or not entry.file:
            return []
        folder, name = self._path.parent, PureWindowsPath(entry.file).name
        for path in (folder / entry.file, folder / name, folder / "dico" / name):
            if path.as_posix().isprintable() and exists(path):
                return [str(path)]
        self._fault(
            f'"{name}" is not there; put it beside {self._path.name}, or in a folder "dico"'
        )
        return []

    def _add_dictionary(self, dico: _Dico) -> None:
        name = dico.type or self._known.tags.get(dico.tag, dico.tag.lower().replace("_", "-"))
        names = dico.col_val or f"{dico.col_key + 1 + dico.node}..*"
        if not re.match(COLUMNS, names):
            self._fault(f'dico "{dico.tag}": col_val is "{names}"; write columns as "4,6..*"')
        self._names[dico.tag] = name
        lent = self._lender.settings.types.get(name)
        kind: Table = {"tag": dico.tag, "listed": dico.get, "dictionary": self._files(dico)}
        kind["proper"] = bool(lent and (lent.proper or lent.gazetteer))
        if (dico.node, dico.col_key, names) != (True, 1, "3..*"):  # Or else it is plain N/L.
            kind["columns"] = {"label": dico.col_key, "names": names, "marked": dico.node}
        if name in self._types:
            self._fault(f'dico "{dico.tag}": a second dictionary of "{name}"; join the two files')
        self._types[name] = kind

    def _add_pattern(self, result: _Result) -> None:
        known, types = self._known, self._lent["types"]
        name = known.unitex.get(result.tag_unitex.upper()) or known.tags.get(result.tag, "")
        if name in HEADER_FIELDS:
            self._header[name] = self._lent["header"][name]
        elif name in types:
            self._names[result.tag] = name
            kind = types[name] | {"tag": result.tag, "listed": result.get}
            for key in ("dictionary", "gazetteer"):
                kind[key] = list(map(str, self._lender.paths(kind[key])))
            self._types.setdefault(name, kind)
        elif name not in self._lender.settings.scales:
            problem = unknown("tag_unitex", result.tag_unitex, known.unitex)
            self._fault(f"unitex: {problem} (for another graph, write a grammar in a profile)")

    def _relations(self) -> Iterator[tuple[str, Table]]:
        relation, lent = self._ini.relation, self._lender.settings.relations
        found: dict[str, Table] = {}
        for link in relation.link:
            tags = sorted(link.split(":")[:2], key=relation.root.__ne__) + link.split(":")[2:]
            if strangers := [tag for tag in tags if tag not in self._names]:
                self._fault(f'link "{link}": {unknown("tag", strangers[0], self._names)}')
            elif len(tags) < 2:
                self._fault(f'link "{link}": expected two tags or more, as in "p:b"')
            else:
                first, second, *details = (self._names[tag] for tag in tags)
                name, roles = f"{first}-{second}", [first, f"other-{first}"]
                roles[1] = roles[1] if first == second else second
                kind: Table = {"details": {}}
                if (like := lent.get(name)) and len(like.roles) == 2:
                    roles = list(like.roles)
                    kind |= {"attributes": like.attributes, "default-status": like.default_status}
                kind["roles"] = dict(zip(roles, (first, second), strict=True))
                kind = found.setdefault(name, kind | self._method(tags))
                kind["details"] |= dict(zip(details, details, strict=True))
        return iter(found.items())

    def _method(self, tags: list[str]) -> Table:
        relation = self._ini.relation
        if relation.type == 2 and (relation.left, relation.right) != (None, None):
            return {"method": "window", "left": relation.left, "right": relation.right}
        is_rooted = relation.type == 1 and tags[0] == relation.root != tags[1]
        return {"method": "structure" if is_rooted else "unit"}

    def _structure(self, relations: dict[str, Table]) -> Table:
        root = self._ini.relation.root
        if root and root not in self._names:
            self._fault(f"relation.root: {unknown('tag', root, self._names)}")
        subjects = self._names.get(root)
        linked = {list(kind["roles"].values())[1] for kind in relations.values()} - {subjects}
        lent = self._lender.settings
        topics = [
            name
            for name, kind in self._types.items()
            if kind["dictionary"] and name != subjects
            if name in lent.structure.topics or (name in linked and name not in lent.types)
        ]
        own = {"subjects": subjects, "topics": topics, "usual": []}
        return {**self._lent["structure"], **own, "avoid": self._files(self._ini.avoid)}
