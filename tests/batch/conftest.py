import importlib
import time
from pathlib import Path

import psutil
import pytest

import kgx
from kgx import batch
from kgx.batch.process import Limits
from kgx.model import Document


@pytest.fixture
def hazards(monkeypatch):
    monkeypatch.syspath_prepend(Path(__file__).parent)
    return importlib.import_module("hazards")


@pytest.fixture
def strict(monkeypatch):
    monkeypatch.setattr("kgx.batch.worker.LIMITS", Limits(silence=1, memory=100 * 2**20))


@pytest.fixture
def outcomes(hazards, tiny, monkeypatch):
    """Run texts in workers, among harmless ones. Give the cause of each one's fault, or None."""
    monkeypatch.setattr("kgx.batch.LITTLE_WORK", 0)

    def run(*texts, jobs=2, scheduler=None):
        mixed = [each for text in texts for each in ["Wheat"] * 9 + [text] + ["Barley"] * 9]
        documents = [Document(str(n), text, f"{n}.txt") for n, text in enumerate(mixed)]
        profile, causes = kgx.Profile.load(tiny), []
        results = batch.run(documents, profile, hazards.converter, jobs, scheduler)
        for document, (source, result) in zip(documents, results, strict=True):
            assert source is document
            is_fault = isinstance(result, kgx.InputError)
            assert result.path == source.source if is_fault else result[0] == source.id
            if document.text in texts:
                causes.append(result.cause if is_fault else None)
            else:
                assert not is_fault
        return causes

    return run


@pytest.fixture(scope="session")
def until():
    def wait(condition):
        for _ in range(1200):
            if value := condition():
                return value
            time.sleep(0.05)
        pytest.fail("it never happened")

    return wait


@pytest.fixture(scope="session")
def ended(until):
    """Wait for processes to end."""

    def is_over(pid):
        try:
            return psutil.Process(int(pid)).status() == psutil.STATUS_ZOMBIE
        except psutil.NoSuchProcess:
            return True

    return lambda pids: until(lambda: all(map(is_over, pids)))
