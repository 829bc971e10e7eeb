"""The rules of docs/architecture.md, checked on the source."""

import ast
import builtins
import re
from collections import Counter
from pathlib import Path
from typing import get_args, get_type_hints

import pytest

import kgx
from kgx.explore.charts import KINDS
from kgx.learn.options import METHODS, PLAIN_METHODS
from kgx.output import formats, tables
from kgx.profile import RelationType
from kgx.relate import METHODS as RELATION_METHODS

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
ROWS = re.findall(r"^\| (`.*?) \|", PAGE, re.MULTILINE)
ORDER = [name for row in ROWS for name in re.findall(r"`(\w+)/?`", row)]
FILES = {
    path.relative_to(ROOT / "kgx").as_posix(): path.read_text(encoding="utf-8")
    for path in sorted((ROOT / "kgx").rglob("*"))
    if path.suffix in (".py", ".html", ".js", ".css", ".pl", ".toml")
}
TREES = {name: ast.parse(text) for name, text in FILES.items() if name.endswith(".py")}

DOMAIN = re.compile(
    r"(plant|crop|pest|disease|outbreak|bulletin|animal|virus|wheat|commune|bsv)(e?s)?"
    r"|colza|mildiou|rouille|maladie|ravageur|les|des|du|une|avec|dans|pour|janvier"
    r"|(?=.*[a-z]{2}).*[àâçéèêîôùû].*"
)
DEFAULT_PROFILE = "plant-health"


def part_of(file):
    return file.split("/")[0].removesuffix(".py")


def imported(tree):
    """The parts of kgx that a module imports, in any way. The package itself stands for the API."""
    names = []
    for node in ast.walk(tree):
        match node:
            case ast.Import():
                names += [alias.name for alias in node.names]
            case ast.ImportFrom():
                assert not node.level, "write the module's whole name"
                names += [f"{node.module}.{alias.name}" for alias in node.names]
            case ast.Call(ast.Name("import_module") | ast.Attribute(attr="import_module")):
                names += re.findall(r"kgx[.\w]*", ast.unparse(node))
    paths = ([*name.split("."), ""] for name in names)
    return {part if part in ORDER else "api" for package, part, *_ in paths if package == "kgx"}


def domain_words(file, text):
    """Comments and docstrings may give examples, and so may the command's help."""
    if file.endswith(".py"):
        tree = ast.parse(text)
        for node in ast.walk(tree):
            match node:
                case ast.Expr(ast.Constant(str()) as docstring):
                    docstring.value = ""
                case ast.Call(ast.Name("command"), args):
                    del args[3:]
                case ast.Assign([ast.Name("examples" | "_FILTERS")]) if part_of(file) == "cli":
                    node.value = ast.Constant("")
        text = ast.unparse(tree)
    text = re.sub("(?<=[a-z])(?=[A-Z])", " ", text.replace(DEFAULT_PROFILE, ""))
    return set(filter(DOMAIN.fullmatch, re.findall(r"[^\W\d_]+", text.lower())))


def test_the_manual_lists_every_part():
    assert sorted(ORDER) == sorted({part_of(file) for file in TREES} - {"__init__", "__main__"})


def test_a_module_imports_only_those_above_it_in_the_manual():
    backward = [
        (file, part)
        for file, tree in TREES.items()
        if part_of(file) in ORDER
        for part in imported(tree)
        if ORDER.index(part) > ORDER.index(part_of(file))
    ]
    assert backward == []


@pytest.mark.parametrize(
    ("line", "parts"),
    [
        ("import os, kgx.web.app as app", {"web"}),
        ("from kgx import store, Graph", {"store", "api"}),
        ("def late():\n from kgx.cli.console import say", {"cli"}),
        ("import kgx", {"api"}),
        ("import_module(f'kgx.read.{kind}')", {"read"}),
    ],
)
def test_each_way_to_import_is_seen(line, parts):
    assert imported(ast.parse(line)) == parts


def test_the_engine_has_no_word_of_a_domain_or_of_french():
    code = {file: text for file, text in FILES.items() if "/locales/" not in file}
    found = {(file, word) for file, text in code.items() for word in domain_words(file, text)}
    assert found == set()


def test_a_domain_word_is_seen_in_names_and_in_strings():
    code = '"""A disease."""\nclass PestFinder:\n  main_crops = "blé"  # An outbreak.'
    assert domain_words("a.py", code) == {"pest", "crops", "blé"}


def test_every_exception_is_of_the_one_family():
    classes = (n for tree in TREES.values() for n in ast.walk(tree) if isinstance(n, ast.ClassDef))
    roots = {
        node.name
        for node in classes
        for base in (ast.unparse(base).rpartition(".")[2] for base in node.bases)
        if base not in vars(kgx.errors)
        if re.search("(Error|Exception|Warning)$", base)
        or issubclass(getattr(builtins, base, object), BaseException)
    }
    assert roots == {"KgxError"}


def test_nothing_is_defined_and_never_used():
    """By name: a function, class or constant must stand twice in the package, or be the API's."""
    uses = Counter(re.findall(r"\w+", " ".join(FILES.values())))
    uses.update(re.findall(r"\w+", (ROOT / "docs" / "api.md").read_text(encoding="utf-8")))
    uses["_parseQueryType"] += 1  # SPARQLWrapper calls it.
    defined = []
    for file, tree in TREES.items():
        kinds = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
        defined += [(file, node.name) for node in ast.walk(tree) if isinstance(node, kinds)]
        constants = (
            n for s in tree.body if isinstance(s, ast.Assign | ast.AnnAssign) for n in ast.walk(s)
        )
        defined += [(file, node.id) for node in constants if isinstance(node, ast.Name)]
    assert [(f, name) for f, name in defined if uses[name] < 2 and not name.endswith("__")] == []


def test_the_manual_names_only_files_that_exist():
    paths = set(re.findall(r"`((?:[a-z_]+/)*[a-z_]+(?:/|\.py|\.pl))`", PAGE))
    assert len(paths) > 20
    assert [p for p in paths if not any((ROOT / top / p).exists() for top in ("", "kgx"))] == []


@pytest.mark.parametrize(
    ("command", "names"),
    [
        ("extract", formats.FORMATS),
        ("query", tables.FORMATS),
        ("learn", (*METHODS, *PLAIN_METHODS)),
        ("plot", KINDS),
    ],
)
def test_the_command_offers_what_the_tables_list(run, command, names):
    """It has its own copy of each list, so that its help needs no heavy import."""
    lists = re.findall(r"[a-z-]+(?:[,|][a-z-]+)+", run(command, "--help")[1])
    assert set(names) in [set(re.split("[,|]", found)) for found in lists]


def test_a_profile_may_name_each_relation_method():
    assert set(get_args(get_type_hints(RelationType)["method"])) == set(RELATION_METHODS)
