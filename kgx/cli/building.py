"""The commands that write a graph."""

import os
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import TYPE_CHECKING

import kgx
from kgx.cli.console import at_ctrl_c, counted, name_skipped, progress_bar, say
from kgx.cli.options import Commands, command, extraction, given, jobs

if TYPE_CHECKING:
    from kgx.store.update import Progress, Report

_MOST_FACTS_NAMED = 10


def declare(commands: Commands) -> None:
    sub = command(commands, "build", "add or refresh documents in the graph", "bulletins/")
    extraction(sub)
    sub.set_defaults(run=_build)

    examples = "bulletins/bsv-3.pdf", "bulletins/2009/ news.jsonl#bsv-7", "--missing"
    sub = command(commands, "remove", "drop documents from the graph", *examples)
    about = "a file or a folder that was built, or a document's source, id or IRI"
    sub.add_argument("documents", metavar="DOCUMENT", nargs="*", help=about)
    about = "drop every document whose file is gone"
    sub.add_argument("--missing", action="store_true", help=about)
    about = "only erase what is left of earlier versions of documents, as any removal does"
    sub.add_argument("--superseded", action="store_true", help=about)
    jobs(sub)
    sub.set_defaults(run=_remove)


def _build(options: Namespace) -> int:
    started = time.monotonic()
    with _watched() as progress:
        chosen = given(options, "profile", "base", "jobs", "scheduler")
        report = kgx.build(options.inputs, options.graph, progress=progress, **chosen)
    for fault in report.failed:
        say(fault)
    name_skipped(report.skipped)
    if report.missing:
        files = f"{counted(len(report.missing), 'file')} gone, such as {report.missing[0]}"
        say(f"{files}; the graph keeps what they held until kgx remove --missing")
    counts = {
        "replaced": report.replaced,
        "renamed": report.renamed,
        "dropped": report.dropped,
        "unchanged": report.unchanged,
        "already there under another name": report.duplicates,
        "failed": len(report.failed),
    }
    done = [f"{counted(report.added, 'document')} added"]
    done += [f"{number:,} {what}" for what, number in counts.items() if number]
    _sum_up(report, f"{options.graph}: {', '.join(done)}", started)
    return 1 if report.failed else 0


def _remove(options: Namespace) -> int:
    started = time.monotonic()
    with _watched() as progress:
        chosen = given(options, "profile", "missing", "superseded", "jobs")
        report = kgx.remove(options.documents, options.graph, progress=progress, **chosen)
    for path in report.copies:
        say(f"{path}: holds the same document, which stays; remove this one too to drop it")
    _sum_up(report, f"{options.graph}: {counted(report.removed, 'document')} removed", started)
    return 0


@contextmanager
def _watched() -> Iterator["Progress"]:
    """Show progress. Ctrl-C ends the process there and then, as a graph is safe at any moment."""

    def stop(number: int, frame: object) -> None:
        os.write(2, b"\n" * os.isatty(2) + b"interrupted; the same command will go on from here\n")
        os._exit(130)

    with progress_bar("documents", stages=("extracting", "indexing")) as progress, at_ctrl_c(stop):
        yield progress


def _sum_up(report: "Report", done: str, started: float) -> None:
    if report.refreshed:
        say(f"{counted(report.refreshed, 'document')} extracted again: new profile, base or kgx")
    if report.refreshed or report.gained or report.lost:
        gained, lost = sum(report.gained.values()), sum(report.lost.values())
        say(f"{counted(gained, 'fact')} gained, {lost:,} lost")
    for sign, facts in ("+", report.gained), ("-", report.lost):
        for fact, documents in islice(facts.items(), _MOST_FACTS_NAMED):
            say(f"  {sign} {fact}, in {counted(documents, 'document')}")
        if others := sum(islice(facts.values(), _MOST_FACTS_NAMED, None)):
            say(f"  {sign} {others:,} more")
    say(f"{done}, in {time.monotonic() - started:.1f} s")
