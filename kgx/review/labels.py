"""Read a file of labels, in x.ent's format or as JSON Lines."""

import re
import unicodedata
from pathlib import Path

from kgx.errors import InputError
from kgx.profile import Settings
from kgx.read import holds_many
from kgx.read.lines import all_parsed
from kgx.read.text import read_text
from kgx.review import jsonl_labels, xent_labels
from kgx.review.facts import Sheet, Unscorable, families


def document_key(name: str) -> str:
    """Label files and file systems disagree on spaces, and on how accents are composed."""
    return re.sub("[ _]+", "_", unicodedata.normalize("NFC", name.strip()))


def read_labels(path: Path, settings: Settings) -> tuple[dict[str, Sheet], list[str]]:
    """The labelled documents by `document_key`, and a warning for each kind of line left out."""
    text = read_text(path)
    is_json = holds_many(path) or text.lstrip().startswith(("{", "["))
    form = jsonl_labels if is_json else xent_labels
    sheets: dict[str, Sheet] = {}
    left_out: dict[str, list[int]] = {}

    def parse(line: str, number: int) -> Sheet | None:
        try:
            sheet: Sheet | None = form.parse(line, settings)
        except Unscorable as cause:
            left_out.setdefault(str(cause), []).append(number)
            return None
        return sheet

    for number, sheet in all_parsed(text, path, parse, form.SHAPE):
        if sheet is None:
            continue
        known = sheets.setdefault(document_key(sheet.id), sheet)
        if known is not sheet and is_json:
            raise InputError(path, f'"{sheet.id}" is labelled twice; keep one line', number)
        if known is not sheet:
            known.facts += sheet.facts
            for name, values in sheet.header.items():
                known.header[name] = known.header.get(name, ()) + values
    warnings = [
        str(InputError(path, f"{cause} (lines left out: {len(numbers)})", numbers[0]))
        for cause, numbers in left_out.items()
    ]
    if not sheets:
        for cause, numbers in left_out.items():
            raise InputError(path, f"{cause}; check --profile", numbers[0])
        raise InputError(path, "no labels; docs/review-tools.md describes their formats")
    _widen_types(list(sheets.values()), settings)
    return sheets, warnings


def _widen_types(sheets: list[Sheet], settings: Settings) -> None:
    """Records list their own types. Other labels cover what their file labels anywhere."""
    listing = [sheet for sheet in sheets if sheet.matching != "label"]
    seen = {fact.type for sheet in listing for fact in sheet.facts}
    seen.update(*(sheet.types for sheet in listing))
    covered = {t for types in families(settings).values() if seen & set(types) for t in types}
    for sheet in listing:
        sheet.types = covered
