"""The profile of docs/profiles.md works as the page says, and the page has every setting."""

import csv
import io
import re
from pathlib import Path

import msgspec

import kgx
from kgx.profile import Settings
from kgx.profile.profile import (
    EVENT_CUES,
    HEADER_VALUES,
    NAMING_CUES,
    OPENINGS,
    STATUS_CUES,
    SUBJECT_CUES,
    WORLD_CUES,
)

DOCS = Path(__file__).parents[2] / "docs"
PAGE = (DOCS / "profiles.md").read_text(encoding="utf-8")


def test_the_example_gives_the_table_shown(tmp_path):
    for name, text in re.findall(r"^`([\w.]+)`\n\n```\w*\n(.*?)```", PAGE, re.M | re.S):
        (tmp_path / name).write_text(text, encoding="utf-8")
    output = io.BytesIO()
    kgx.extract_to(output, tmp_path / "report.txt", format="csv", profile=tmp_path)
    rows = csv.DictReader(io.StringIO(output.getvalue().decode("utf-8-sig")))
    found = [" | ".join(row[key] for key in ("date", "machine", "fault", "status")) for row in rows]
    assert len(found) == 3
    assert found == re.findall(r"^\| (2024.*) \|$", PAGE, re.M)


def test_every_setting_is_described():
    tables = msgspec.json.schema(Settings)["$defs"].values()
    names = {name for table in tables for name in table["properties"]}
    assert {
        name for name in names if not re.search(rf"^\| `{name}`|^### `\[{name}", PAGE, re.M)
    } == set()


def test_every_value_is_described():
    page = "".join(
        (DOCS / f"{name}.md").read_text("utf-8") for name in ("grammars", "events", "places")
    )
    values = (
        *HEADER_VALUES,
        *OPENINGS,
        *STATUS_CUES,
        *SUBJECT_CUES,
        *NAMING_CUES,
        *EVENT_CUES,
        *WORLD_CUES,
    )
    assert [value for value in values if f"`{value}`" not in page] == []
