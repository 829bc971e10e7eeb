import ast
import re
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_a_module_imports_only_those_above_it_in_the_manual():
    page = (ROOT / "docs" / "architecture.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*?) \|", page, re.MULTILINE)
    order = [name for row in rows for name in re.findall(r"`(\w+)/?`", row)]
    backward = []
    for path in (ROOT / "kgx").rglob("*.py"):
        own = path.relative_to(ROOT / "kgx").parts[0].removesuffix(".py")
        if own.startswith("__"):
            continue
        for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
            if isinstance(node, ast.ImportFrom) and node.module.split(".")[0] == "kgx":
                used = node.module.split(".")[1:2] or [alias.name for alias in node.names]
                backward += [(own, name) for name in used if order.index(name) > order.index(own)]
    assert len(order) > 10
    assert backward == []
