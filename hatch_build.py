"""Compile the extraction's inner modules into the wheel with mypyc, if there is a C compiler.

The source stays plain Python and gives the same results uncompiled. Editable installs, and builds
with KGX_PURE=1, are never compiled. The modules make one unit, so that they call each other in C.
"""

import os
import shutil
import subprocess
import sys
import tempfile
from importlib.machinery import EXTENSION_SUFFIXES
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

COMPILED = {
    "model": "mention",
    "lexicon": "automaton dictionary gazetteer language lexicon names network pieces rows shapes "
    "tokens vocabulary world",
    "read/pdf": "characters glyphs gutters order pages paragraphs shapes sides tables words",
    "profile": "avoid usual",
    "relate": "context findings precision status structure subjects tables",
    "relate/events": "counts statements story",
    "relate/attributes": "features text",
    "structure": "chains header headings outline passages personhood persons places sections "
    "toponyms values",
    "rdf": "mapping terms",
    "columns": "rows",
}
_SETTINGS = {"MYPYC_DEBUG_LEVEL": "0", "MYPYC_OPT_LEVEL": "2"}
# Without these, a shared library calls even its own functions through a table, and inlines none.
_FLAGS = "-fno-semantic-interposition -fno-plt" if sys.platform == "linux" else ""


class Compile(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        self._scratch = tempfile.TemporaryDirectory()
        if version == "editable" or os.environ.get("KGX_PURE"):
            return
        scratch = Path(self._scratch.name)
        shutil.copytree(Path(self.root, "kgx"), scratch / "kgx")
        modules = [f"kgx/{key}/{name}.py" for key in COMPILED for name in COMPILED[key].split()]
        options = ["--ignore-missing-imports", "--follow-imports=silent"]
        done = subprocess.run(
            [sys.executable, "-m", "mypyc", *options, *modules],
            cwd=scratch,
            env=os.environ | _SETTINGS | {"CPPFLAGS": f"{_FLAGS} {os.environ.get('CPPFLAGS', '')}"},
            capture_output=True,
            text=True,
        )
        if done.returncode:
            reason = (done.stdout + done.stderr)[-2000:]
            self.app.display_warning(f"kgx is not compiled, so it will be slower:\n{reason}")
            return
        pattern = f"*{EXTENSION_SUFFIXES[0]}"
        for path in (*scratch.glob(pattern), *(scratch / "kgx").rglob(pattern)):
            build_data["force_include"][str(path)] = path.relative_to(scratch).as_posix()
        build_data.update(infer_tag=True, pure_python=False)

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        self._scratch.cleanup()
