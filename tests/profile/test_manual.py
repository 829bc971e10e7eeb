"""docs/profiles.md shows the starter as it is, and the manual has every setting and value."""

import re
import tomllib
from pathlib import Path

import msgspec

from kgx.curate import init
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


def test_the_page_shows_the_files_that_init_writes(tmp_path):
    written = tomllib.loads(init(tmp_path).read_text(encoding="utf-8"))
    assert tomllib.loads(re.search(r"```toml\n(.*?)```", PAGE, re.S)[1]) == written
    assert (tmp_path / "samples" / "report.txt").read_text(encoding="utf-8") in PAGE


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
