"""A profile's `explorer.toml`: the words and outlines that show it, and that no build reads."""

import tomllib
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

import msgspec

from kgx.errors import InputError, UsageError, unknown
from kgx.files import exists
from kgx.profile import Manifest
from kgx.read.text import read_text
from kgx.resources import shipped
from kgx.store.filters import EVERY_VALUE

FILE_NAME = "explorer.toml"
LOCALES = {path.stem: path for path in sorted(Path(__file__).with_name("locales").glob("*.toml"))}
DEFAULT_LANGUAGE = "en"


class Looks(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    outlines: str | None = None
    """A GeoJSON file of the regions."""
    credit: str = ""
    mutual: tuple[str, ...] = ()
    """The relations that a network draws with no direction."""
    glance: tuple[str, ...] = ()
    """The attributes that tell persons of one name apart."""
    labels: dict[str, dict[str, str]] = {}
    """By language: what to call the profile's names, or to say in place of kgx's own phrases."""


def read_looks(manifest: Manifest) -> Looks:
    """The profile's own, or else those shipped for its name or for the profile it borrows from."""
    names = filter(None, (manifest.settings.name, manifest.settings.borrows))
    folders = [manifest.path.parent, *(shipped("dictionaries") / name for name in names)]
    for path in filter(exists, (folder / FILE_NAME for folder in folders)):
        try:
            looks = msgspec.toml.decode(read_text(path), type=Looks)
        except (msgspec.DecodeError, ValueError, RecursionError) as error:
            raise InputError(path, f"{error}; docs/explorer.md describes this file") from None
        outlines = looks.outlines and str(path.parent / looks.outlines)
        return msgspec.structs.replace(looks, outlines=outlines)
    return Looks()


@cache
def _locale(language: str) -> dict[str, Any]:
    if language not in LOCALES:
        raise UsageError(unknown("language", language, LOCALES))
    return tomllib.loads(LOCALES[language].read_text(encoding="utf-8"))


@dataclass(frozen=True)
class Wording:
    """Calling it with a key or a name gives the phrase, with its {blanks} filled."""

    language: str
    looks: Looks

    def __call__(self, key: str, /, **blanks: object) -> str:
        phrase = self._phrase(key) or key.replace("-", " ")
        nouns = {noun: self._phrase(noun) for noun in ("document", "documents")}
        for name, value in (nouns | blanks).items():
            phrase = phrase.replace(f"{{{name}}}", str(value))
        return phrase

    def _phrase(self, key: str) -> str | None:
        own = self.looks.labels.get(self.language, {})
        return own.get(key) or _locale(self.language)["phrases"].get(key)

    def title(self, key: str, /, **blanks: object) -> str:
        phrase = self(key, **blanks)
        return phrase[:1].upper() + phrase[1:]

    def value(self, attribute: str, value: str) -> str:
        return self._phrase("any" if value == EVERY_VALUE else f"{attribute}-{value}") or value

    def inverse(self, relation: str) -> str:
        """A heading for a relation, as its second role sees it."""
        key = f"{relation}-inverse"
        return self.title(key if self._phrase(key) else "inverse", name=self(relation))

    def number(self, value: float) -> str:
        signs = self.formats["number"]
        marks = {ord(","): signs["thousands"], ord("."): signs["decimal"]}
        return f"{value:,.1f}".removesuffix(".0").translate(marks)

    def noun(self, count: int, singular: str) -> str:
        return self(singular if count in _locale(self.language)["singular"] else f"{singular}s")

    def counted(self, count: int, singular: str) -> str:
        return f"{self.number(count)} {self.noun(count, singular)}"

    def day(self, iso: str) -> str:
        year, month, day = map(int, iso.split("-"))
        return f"{day} {self.formats['time']['months'][month - 1]} {year}"

    @property
    def formats(self) -> dict[str, Any]:
        """Of numbers and dates, as Vega takes them."""
        return {name: _locale(self.language)[name] for name in ("number", "time")}
