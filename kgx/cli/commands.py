"""One function a command. Results go to stdout; progress and warnings go to stderr."""

import json
import signal
import sys
import time
from argparse import Namespace
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from threading import current_thread, main_thread

import kgx
from kgx.cli.console import Failures, counted, name_skipped, say
from kgx.cli.options import given
from kgx.files import Output
from kgx.model import STATUSES
from kgx.output import tables
from kgx.store.questions import NO_QUESTIONS, Question


def build(options: Namespace) -> int:
    from tqdm import tqdm

    started = time.monotonic()
    with tqdm(unit=" documents", disable=None, leave=False) as bar:

        def progress(done: int, total: int) -> None:
            bar.total = total
            bar.update(done - bar.n)
            if done in (1, total):
                bar.set_description("indexing" if done == total else "extracting")

        report = kgx.build(
            options.inputs,
            options.graph,
            jobs=options.jobs,
            progress=progress,
            **given(options, "profile", "base", "scheduler"),
        )
    for fault in report.failed:
        say(fault)
    name_skipped(report.skipped)
    counts = {
        "replaced": report.replaced,
        "unchanged": report.unchanged,
        "already there under another name": report.duplicates,
        "failed": len(report.failed),
    }
    done = [f"{counted(report.added, 'document')} added"]
    done += [f"{number:,} {what}" for what, number in counts.items() if number]
    if report.refreshed:
        say(f"{counted(report.refreshed, 'document')} extracted again: new profile, base or kgx")
    say(f"{options.graph}: {', '.join(done)}, in {time.monotonic() - started:.1f} s")
    return 1 if report.failed else 0


def extract(options: Namespace) -> int:
    paths, skipped = kgx.find_inputs(options.inputs)
    name_skipped(skipped)
    failures = Failures()
    kgx.extract_to(
        _output(options),
        paths,
        format=options.format,
        jobs=options.jobs,
        on_error=failures,
        **given(options, "profile", "base", "scheduler"),
    )
    return failures.status


def query(options: Namespace) -> int:
    if options.help:
        print(options.help())
        if options.question:
            _describe(kgx.question(options.question, options.graph, profile=options.profile))
        return 0
    if options.question is None:
        if options.filters:
            raise kgx.UsageError("name a question before its filters; kgx query lists them")
        if not (questions := kgx.questions(options.graph, profile=options.profile)):
            say(NO_QUESTIONS)
        for question in questions:
            _describe(question)
        return 0
    graph = _asked(options)
    with _ended_by_ctrl_c():
        answer = graph.query(options.question, **options.filters)
    sys.stdout.write(tables.FORMATS[options.format](answer.columns, answer.rows))
    if options.format == "table":
        sys.stdout.flush()
        say(counted(len(answer), "row"))
    return 0


def export(options: Namespace) -> int:
    if options.ontology:
        kgx.export_ontology(_output(options), options.graph, profile=options.profile)
    else:
        kgx.Graph(options.graph, options.profile).export(_output(options))
    return 0


def status(options: Namespace) -> int:
    contents = kgx.Graph(options.graph, options.profile).status()
    if options.format == "json":
        print(json.dumps(asdict(contents), ensure_ascii=False, indent=2))
        return 0
    gaps = f"{contents.undated:,} with no date, {contents.unplaced:,} with no region"
    print(f"profile    {contents.profile}\nbase       {contents.base}")
    print(f"documents  {contents.documents:,} ({gaps})")
    if contents.namesakes:
        print(f"           {contents.namesakes:,} share an id and a date, and may be counted twice")
    if contents.first_date:
        print(f"period     {contents.first_date} to {contents.last_date}")
    print(f"triples    {contents.triples:,}")
    if contents.relations:
        rows: tables.Rows = [[kind, *n.values()] for kind, n in contents.relations.items()]
        print("\n" + tables.as_table(["relation", *STATUSES], rows), end="")
    return 0


def _asked(options: Namespace) -> "kgx.Graph | kgx.RemoteGraph":
    remote = given(options, "named_graph", "timeout")
    if options.endpoint is not None:
        return kgx.RemoteGraph(options.endpoint, **remote, **given(options, "graph", "profile"))
    if remote:
        raise kgx.UsageError("--named-graph and --timeout are for a server; give its --endpoint")
    return kgx.Graph(options.graph, options.profile)


def _describe(question: Question) -> None:
    print(f"{question.name}: {question.title}")
    for name, about in question.filters.items():
        print(f"  --{name:<10} {about.help}")
    print()


@contextmanager
def _ended_by_ctrl_c() -> Iterator[None]:
    """Python's handler would wait for Oxigraph to return. A reader has nothing to tidy up."""
    handler = signal.getsignal(signal.SIGINT)
    if handler is not signal.default_int_handler or current_thread() is not main_thread():
        yield
        return
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        yield
    finally:
        signal.signal(signal.SIGINT, handler)


def _output(options: Namespace) -> Output:
    return sys.stdout.buffer if options.output in (None, "-") else str(options.output)
