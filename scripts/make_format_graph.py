"""Build the test graph of the current format, from the profile and the documents beside it.

python scripts/make_format_graph.py

It writes tests/formats/N/graph.tar.xz. Never run it once format N has been released.
"""

import shutil
import tarfile
from pathlib import Path
from tempfile import TemporaryDirectory

import kgx
from kgx.store.folder import FORMAT

ROOT = Path(__file__).resolve().parents[1]
FIXTURES = ROOT / "tests" / "formats" / str(FORMAT)
BASE = "https://example.org/reports/"


def relocate(graph: Path) -> None:
    """A graph notes where it and its files were. Make that a place that no machine has.

    The new path is as long as the old, so that binary files stay whole.
    """
    here = bytes(graph.parent)
    for path in filter(Path.is_file, graph.rglob("*")):
        data = path.read_bytes().replace(here, b"/nowhere/".ljust(len(here), b"x"))
        if any(bytes(own) in data for own in (ROOT, Path(graph.parent.name))):
            raise SystemExit(f"{path.relative_to(graph)} still holds a path of this machine")
        path.write_bytes(data)


def anonymous(member: tarfile.TarInfo) -> tarfile.TarInfo:
    member.uid = member.gid = member.mtime = 0
    member.uname = member.gname = ""
    return member


def main() -> None:
    with TemporaryDirectory() as scratch:
        home = Path(scratch).resolve()
        for name in "profile", "documents":
            shutil.copytree(FIXTURES / name, home / name)
        graph = home / "graph"
        report = kgx.build(home / "documents", graph, profile=home / "profile", base=BASE)
        if report.failed:
            raise SystemExit(str(report.failed[0]))
        for log in graph.rglob("LOG"):  # Oxigraph's account of this machine, which nothing reads.
            log.unlink()
        relocate(graph)
        with tarfile.open(FIXTURES / "graph.tar.xz", "w:xz") as archive:
            archive.add(graph, graph.name, filter=anonymous)
    print(f"{report.added} documents, {(FIXTURES / 'graph.tar.xz').stat().st_size:,} bytes")


if __name__ == "__main__":
    main()
