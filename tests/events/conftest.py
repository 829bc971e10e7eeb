import pytest

import kgx
from kgx.model import Document
from kgx.output.records import record
from kgx.pipeline import extract


@pytest.fixture
def read(animal_health):
    """The record of a text of Friday 14 March 2031."""

    def reader(text, date="2031-03-14", profile=None):
        loaded = kgx.Profile.load(profile) if profile else animal_health
        return record(extract(Document("news", text, date=date), loaded))

    return reader
