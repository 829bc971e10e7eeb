import os
import shutil
from pathlib import Path

import pytest

from kgx.learn import parsing

EXAMPLE = Path(__file__).parents[2] / "examples" / "learning"


@pytest.fixture
def example(tmp_path):
    """A copy of the worked example, in the folder where `run` runs."""
    return shutil.copytree(EXAMPLE, tmp_path, dirs_exist_ok=True)


@pytest.fixture(scope="session")
def sentences():
    return EXAMPLE / "sentences.jsonl"


@pytest.fixture(scope="session")
def english():
    if (name := parsing.default_parser("en")) == parsing.NO_PARSER:
        reason = "run: python -m spacy download en_core_web_sm"
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)
    return name


@pytest.fixture
def training(tmp_path):
    """A copy of the corpora of relevance and names, in the folder where `run` runs."""
    corpora = EXAMPLE.with_name("animal-health-training")
    return shutil.copytree(corpora, tmp_path, dirs_exist_ok=True)
