import re
import subprocess
import sys
from pathlib import Path

import kgx

DOCS = Path(__file__).parents[2] / "docs"
HEAVY = {"ahocorasick", "bs4", "lxml", "msgspec", "owlready2", "pyoxigraph", "pypdfium2", "rdflib"}


def options(text):
    return set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", text))


def test_help_imports_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-m", "kgx", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    imported = set(re.findall(r"(?m)\| +([\w.]+)$", done.stderr))
    assert "kgx.cli.parser" in imported
    assert not imported & {*HEAVY, "tqdm", "kgx.api"}


def test_version(run):
    assert run("--version") == (0, f"kgx {kgx.__version__}\n", "")


def test_every_command_and_option_is_documented(run):
    common, *parts = (DOCS / "commands.md").read_text(encoding="utf-8").split("\n## kgx ")
    for page in sorted(set(DOCS.glob("*.md")) - {DOCS / "commands.md"}):
        parts += page.read_text(encoding="utf-8").split("\n## kgx ")[1:]
    sections = dict(part.split("\n", 1) for part in parts)
    usage = run("--help")[1]
    commands = re.findall(r"(?m)^    (\w+)", usage)
    assert sorted(commands) == sorted(sections)
    assert options(usage) <= options(common)
    for command in commands:
        listed = run(command, "--help")[1].partition("examples:")[0]
        assert options(listed) <= options(common + sections[command]), command


def test_every_question_and_filter_is_documented():
    page = (DOCS / "questions.md").read_text(encoding="utf-8")
    for question in kgx.questions(profile="plant-health"):
        assert f"| `{question.name}` |" in page
        assert {f"--{name}" for name in question.filters} <= options(page)
