"""One line of x.ent's labels: `document:tag:$:name:name:` or `document:tag:tag:$$:name:name:1`."""

import re
from collections.abc import Iterator, Sequence

from kgx.profile import Settings
from kgx.profile.settings import ANY_TOPIC
from kgx.profile.tags import known_tags
from kgx.review.facts import Fact, Sheet, Unscorable, detail_type
from kgx.structure.header import iso_date

_HEADER = {"date": "date", "region": "regions", "issue": "issue"}
_LINE = re.compile(r"([^:]+):([^$]+):(\$\$?):(.*)")
SHAPE = "write document:tag:$:name:name: or document:tag:tag:$$:name:name:1"


def parse(line: str, settings: Settings) -> Sheet | None:
    """None for an empty row. A ValueError says what is wrong, and `Unscorable` what is left out."""
    line = line.strip().rstrip(",;\t ")  # A spreadsheet pads the row, and may quote the cells.
    if line.startswith('"'):
        line = line[1:].rstrip('",;\t ').replace('""', '"')
    if not line:
        return None
    if not (found := _LINE.fullmatch(":".join(map(str.strip, line.split(":"))))):
        raise ValueError(f"not an x.ent label; {SHAPE}")
    document, joined, mark, rest = found.groups()
    tags, cells = joined.split(":"), rest.split(":")
    if (mark == "$") != (len(tags) == 1):
        raise ValueError(f"$ follows one tag, and $$ several; {SHAPE}")
    sheet = Sheet(document, matching="loose")
    own = {kind.tag: name for name, kind in settings.types.items()}
    types = [own.get(tag) or known_tags().tags.get(tag, tag) for tag in tags]
    if mark == "$$":
        names = tuple((cell,) for cell in cells[: len(tags)] if cell)
        if len(names) < len(tags):
            raise Unscorable(f"fewer names than the tags {joined}; add the missing name")
        if not (kind := next(_relation_types(types, settings), None)):
            raise Unscorable(f"the profile has no relation for the tags {joined}")
        sheet.facts = [Fact(kind, names)]
    elif field := _HEADER.get(types[0]):
        values = tuple(filter(None, cells))
        sheet.header[field] = tuple(map(_date, values)) if field == "date" else values
    elif types[0] in settings.types:
        sheet.facts = [Fact(types[0], ((cell,),)) for cell in cells if cell]
    else:
        raise Unscorable(f"the profile has no type for the tag {joined}")
    return sheet


def _relation_types(types: Sequence[str], settings: Settings) -> Iterator[str]:
    for name, kind in settings.relations.items():
        fillers = list(kind.roles.values())
        if fillers[0] == ANY_TOPIC and types[0] in settings.structure.topics:
            fillers[0] = types[0]
        if types == fillers:
            yield name
        for role, filler in kind.details.items():
            if types == [*fillers, filler]:
                yield detail_type(name, role)


def _date(written: str) -> str:
    if day := iso_date("-".join(part.zfill(2) for part in reversed(written.split(".")))):
        return day
    raise ValueError(f'the date is "{written}"; write a real day, as DD.MM.YYYY')
