"""The names that x.ent gives to types, from the shipped `x-ent.toml`."""

from functools import cache

import msgspec

from kgx.resources import shipped

HEADER_FIELDS = ("date", "issue")


class Tags(msgspec.Struct, frozen=True):
    profile: str
    tags: dict[str, str]
    unitex: dict[str, str]


@cache
def known_tags() -> Tags:
    return msgspec.toml.decode((shipped("dictionaries") / "x-ent.toml").read_bytes(), type=Tags)
