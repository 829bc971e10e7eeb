"""Time kgx against a baseline on a folder of bulletins, and print a Markdown table.

Leave the machine idle. At the full size it takes about 25 minutes and 10 GB of disk.
"""

import argparse
import json
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path

import corpus
import explorer
import questions
import rdflib
from measure import KGX, Run, fastest, report, run

import kgx
from kgx.model import Extraction

PARTS = "text", "pdf", "build", "questions", "explorer", "export"
_ADDED, _BASELINE_SAMPLE = 50, 1000


class Benchmark:
    def __init__(self, bulletins: Path, scratch: Path, size: int) -> None:
        self._bulletins, self._scratch, self._size = bulletins, scratch, size
        self._out = scratch / "out.ttl"

    def _folder(self, name: str) -> Path:
        (folder := self._scratch / name).mkdir(exist_ok=True)
        return folder

    @cached_property
    def _originals(self) -> Sequence[Extraction]:
        return corpus.originals(self._bulletins)

    @cached_property
    def _baseline(self) -> tuple[object, ...]:
        names = {
            f"https://example.org/{kind}-{concept.slug}": [
                *(concept.label, *concept.synonyms),
                *(name for name, language in concept.translations if language == "la"),
            ]
            for kind, dictionary in kgx.Profile.load("plant-health").dictionaries.items()
            for concept in dictionary.concepts.values()
        }
        (self._scratch / "names.json").write_text(json.dumps(names))
        return sys.executable, Path(__file__).with_name("baseline.py"), self._scratch / "names.json"

    def _time_baseline(self, folder: Path) -> float:
        return run(*self._baseline, folder, self._scratch / "baseline.ttl").seconds

    def _time_kgx(self, *inputs: Path) -> float:
        return fastest(3, *KGX, "extract", *inputs, "--format=turtle", "--jobs=1", "-o", self._out)

    @cached_property
    def _start_ups(self) -> tuple[float, float]:
        """Of kgx and the baseline: their times on one word."""
        (self._folder("word") / "word.txt").write_text("Colza")
        return self._time_kgx(self._folder("word")), self._time_baseline(self._folder("word"))

    def text(self) -> None:
        texts, count = self._folder("texts"), len(self._originals)
        for number, original in enumerate(self._originals):
            (texts / f"{number}.txt").write_text(original.document.text, encoding="utf-8")
        whole = self._time_kgx(texts), self._time_baseline(texts)
        running = [total - start for total, start in zip(whole, self._start_ups, strict=True)]
        for what, (own, other) in ("whole command", whole), ("after start-up", running):
            figure = f"{count / own:.0f} a second against {count / other:.1f}: {other / own:.1f}×"
            report(f"extract {count} texts, {what}", figure, "10×", other >= 10 * own)

    def pdf(self) -> None:
        pdfs = [
            path for path in kgx.find_inputs(self._bulletins)[0] if path.suffix.lower() == ".pdf"
        ]
        if not pdfs or not shutil.which("pdftotext"):
            report("extract PDFs", "not measured: it needs PDFs and pdftotext")
            return

        def pdftotext() -> float:
            started = time.perf_counter()
            for path in pdfs:
                subprocess.run(["pdftotext", "-q", path.absolute(), self._out], check=False)
            return time.perf_counter() - started

        own, other = self._time_kgx(*pdfs), min(pdftotext() for _ in range(3))
        figure = f"{own:.1f} s against {other:.1f} s for pdftotext: {own / other:.2f}×"
        report(f"extract {len(pdfs)} PDFs", figure, "2×", own <= 2 * other)

    @cached_property
    def _corpus(self) -> list[Path]:
        """Four folders: the baseline's sample, the rest of a tenth, the rest, and a week's."""
        tenth, texts = self._size // 10, corpus.variants(self._originals)
        cuts = 0, min(_BASELINE_SAMPLE, tenth), tenth, self._size, self._size + _ADDED
        folders = [self._folder(f"corpus-{number}") for number in range(4)]
        for folder, first, stop in zip(folders, cuts, cuts[1:], strict=False):
            corpus.write(texts, folder, range(first, stop))
        return folders

    def _build(self, graph: str, folders: int) -> Run:
        inputs = self._corpus[:folders]
        return run(*KGX, "build", *inputs, "--jobs=2", "--graph", self._scratch / graph)

    @cached_property
    def _builds(self) -> tuple[Run, Run]:
        return self._build("small", 2), self._build("large", 3)

    def build(self) -> None:
        size, (small, large), sample = self._size, self._builds, self._corpus[0]
        start = self._start_ups[1]
        other = len(list(sample.rglob("*.txt"))) / (self._time_baseline(sample) - start)
        own = size / large.seconds
        figure = (
            f"{large.seconds:.0f} s, {own:.0f} a second against {other:.1f}: {own / other:.1f}×"
        )
        report(f"build {size:,} texts, two cores", figure, "10×", own >= 10 * other)
        report("its memory", f"{large.megabytes:,.0f} MB", "2 GB", large.megabytes <= 2000)
        files = (path for path in (self._scratch / "large").rglob("*") if path.is_file())
        triples = kgx.Graph(self._scratch / "large").status().triples
        disk = sum(path.stat().st_size for path in files) / 1e9
        report("its size", f"{triples:,} triples, {disk:.1f} GB")
        growth = large.seconds / small.seconds / 10
        report(f"time a document, from {size // 10:,}", f"{growth:.2f}×", "1.3×", growth <= 1.3)
        added = self._build("large", 4).seconds
        share = added / large.seconds
        report(f"adding {_ADDED}", f"{added:.1f} s: {share:.1%}", "3%", share <= 0.03)

    def questions(self) -> None:
        assert self._builds
        questions.measure(self._scratch / "large")

    def explorer(self) -> None:
        assert self._builds
        explorer.measure(self._scratch / "large")

    def export(self) -> None:
        assert self._builds
        self._time_baseline(self._corpus[0])
        # On the baseline's triples, which rdflib writes several times as fast as those of kgx.
        graph = rdflib.Graph().parse(self._scratch / "baseline.ttl")
        started = time.perf_counter()
        graph.serialize(self._out, format="turtle")
        other = len(graph) / (time.perf_counter() - started)
        triples = kgx.Graph(self._scratch / "large").status().triples
        for path in self._out, self._out.with_suffix(".nt"):
            small, large = (
                run(*KGX, "export", "--graph", self._scratch / name, "-o", path)
                for name in ("small", "large")
            )
            path.unlink()
            own = triples / large.seconds
            figure = (
                f"{large.seconds:.0f} s, {own:,.0f} triples a second against {other:,.0f}: "
                f"{own / other:.0f}×; {large.megabytes:.0f} MB, "
                f"and {small.megabytes:.0f} MB at a tenth"
            )
            is_flat = large.megabytes <= 1.5 * small.megabytes
            report(f"export {path.suffix}", figure, "10×, flat", own >= 10 * other and is_flat)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("bulletins", type=Path, help="a folder of real bulletins, in any format")
    parser.add_argument("--size", type=int, default=60_000, help="of the large corpus")
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--scratch", type=Path, help="a new folder to work in and keep")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        if options.scratch:
            options.scratch.mkdir(parents=True)
        benchmark = Benchmark(options.bulletins, options.scratch or Path(temporary), options.size)
        print("| Measure | Figure | Target | |\n|---|---|---|---|")
        for part in options.only:
            getattr(benchmark, part)()


if __name__ == "__main__":
    main()
