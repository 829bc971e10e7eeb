"""One line of JSON labels: a document's reports, or its extraction record corrected by hand."""

from collections.abc import Mapping
from typing import Any

import msgspec

from kgx.errors import unknown
from kgx.profile import Settings
from kgx.review.facts import Fact, Link, Name, Names, Record, Sheet, sheet_of
from kgx.structure.header import iso_date

SHAPE = 'write one object a line, with "id" and "reports", "relations" or "mentions"'
_DECODER = msgspec.json.Decoder(Record)


def parse(line: str, settings: Settings) -> Sheet:
    """Raise a ValueError that says what is wrong with the line."""
    record = _DECODER.decode(line)
    if record.reports is not None and record.relations is not None:
        raise ValueError('both "reports" and "relations"; keep one')
    if record.date and iso_date(record.date) != record.date:
        raise ValueError(f'the date is "{record.date}"; write a real day, as YYYY-MM-DD')
    for mention in record.mentions or ():
        _check_name(mention)
        if mention.type not in settings.types:
            raise ValueError(unknown("mention type", mention.type, settings.types))
    for link in record.relations or ():
        _check_link(link, settings)
    sheet = sheet_of(record, settings)
    if record.reports is not None:
        sheet.matching = "spelling"
        sheet.types.update(list(settings.relations)[:1])
        sheet.facts += (_report(report, settings) for report in record.reports)
    if not sheet.types and not any(sheet.header.values()):
        raise ValueError(f"nothing is labelled; {SHAPE}")
    return sheet


def _check_name(name: Name) -> None:
    if not (name.label or name.text):
        raise ValueError('a mention has no "label"; give it one, or remove it')


def _check_link(link: Link, settings: Settings) -> None:
    if link.type not in settings.relations:
        raise ValueError(unknown("relation type", link.type, settings.relations))
    for role in settings.relations[link.type].roles:
        if not link.roles.get(role):
            raise ValueError(f'a {link.type} relation has no "{role}"; add [{{"label": ...}}]')
    for names in link.roles.values():
        for name in names:
            _check_name(name)
    _check_attributes(link.attributes, settings)


def _check_attributes(attributes: Mapping[str, Any], settings: Settings) -> None:
    for name, values in settings.scales.items():
        if (value := attributes.get(name)) is not None and value not in values:
            raise ValueError(unknown(name, str(value), values))


def _report(report: Mapping[str, Any], settings: Settings) -> Fact:
    """Its keys tell the relation's roles, and `kind` the type of the last of them."""
    fitting = {n: r for n, r in settings.relations.items() if report.keys() >= r.roles.keys()}
    if not fitting:
        shapes = dict.fromkeys(" and ".join(kind.roles) for kind in settings.relations.values())
        raise ValueError(f"a report lacks a role; give it {', or '.join(shapes)}")
    kinds = {list(kind.roles.values())[-1]: name for name, kind in reversed(fitting.items())}
    given = report.get("kind")
    if given is not None and str(given) not in kinds:
        raise ValueError(unknown("kind", str(given), kinds))
    name = next(iter(fitting)) if given is None else kinds[str(given)]
    _check_attributes(report, settings)
    relation = fitting[name]
    attributes = {key: report.get(key) for key in (*settings.scales, *relation.codes)}
    return Fact(name, tuple(_names(role, report[role]) for role in relation.roles), attributes)


def _names(role: str, value: object) -> Names:
    names = value if isinstance(value, list) else [value]
    if not names or not all(isinstance(name, str) and name.strip() for name in names):
        raise ValueError(f'"{role}" of a report must be a name, or a list of names')
    return tuple(str(name).strip() for name in names)
