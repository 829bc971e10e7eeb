"""The commands and their options."""

import argparse
import re
import sys
from collections.abc import Sequence
from contextlib import suppress
from itertools import takewhile

from kgx.cli import (
    building,
    dictionaries,
    exploring,
    inspection,
    learning,
    linking,
    publishing,
    resolving,
    validation,
)
from kgx.cli.options import command, extraction, output, server
from kgx.version import __version__

_FILTER = re.compile(r"--\w[\w-]*")


def parse(arguments: Sequence[str] | None) -> argparse.Namespace:
    parser = _parser()
    options, rest = parser.parse_known_args(arguments)
    if hasattr(options, "filters"):
        # The graph names the filters, so declare those that were given and start again.
        names = {word.partition("=")[0] for word in (*rest, getattr(options, "question", "") or "")}
        parser = _parser(options.command, sorted(filter(_FILTER.fullmatch, names)))
        options, rest = parser.parse_known_args(arguments)
    if rest:
        hint = _quoting(sys.argv[1:] if arguments is None else arguments, rest[0], options)
        parser.error(f"unrecognized arguments: {' '.join(rest)}{hint}")
    return options


def _quoting(words: Sequence[str], stray: str, options: argparse.Namespace) -> str:
    """The remedy, if a stray word goes on from the value of a filter."""
    for at, word in enumerate(words, 1):
        name, _, start = word.partition("=")
        value = list(takewhile(lambda after: not after.startswith("-"), words[at:]))
        if name.startswith("--") and name[2:] in getattr(options, "filters", ()) and stray in value:
            remedy = "; put quotes around a value of several words"
            if getattr(options, "question", None) in value:  # Nothing says where the value ends.
                return remedy
            return f'{remedy}: {name} "{" ".join([start, *value]).strip()}"'
    return ""


class _Filter(argparse.Action):
    def __call__(
        self, parser: object, options: argparse.Namespace, value: object, name: str | None = None
    ) -> None:
        options.filters.setdefault(self.option_strings[0][2:], []).append(value)


def _parser(filtered: str = "", filters: Sequence[str] = ()) -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="kgx",
        description="Turn documents into an RDF knowledge graph, and ask it questions.",
        epilog="Each command has its own --help, with examples.",
    )
    parser.add_argument("--version", action="version", version=f"kgx {__version__}")
    commands = parser.add_subparsers(dest="command", required=True, metavar="COMMAND")

    building.declare(commands)
    extract = command(
        commands,
        "extract",
        "extract documents, with no graph",
        "bulletin.pdf",
        "bulletins/ --format csv -o relations.csv",
        graph=False,
    )
    extraction(extract)
    about = "default: as the output's extension says, or jsonl"
    formats = "jsonl", "csv", "turtle", "xent", "conll", "conll-bilou"
    extract.add_argument("--format", choices=formats, help=about)
    output(extract, "default, or -: standard output")

    query = command(
        commands,
        "query",
        "ask a question; with no argument, list the questions and their filters",
        "crop-disease --crop blé --disease rouille --region Bourgogne",
        "pest --pest mouche --from 2010 --to 2014-06-30 --status any --format csv",
        "'SELECT (COUNT(*) AS ?n) { ?d a kgx:Document }'",
    )
    about = "show this help, and the filters of the question if one is named"
    query.add_argument("-h", "--help", action="store_const", const=query.format_help, help=about)
    query.add_argument("question", metavar="NAME|FILE.rq|SPARQL", nargs="?")
    query.add_argument("--format", choices=("table", "csv", "json"), default="table")
    about = "ask a triple store, at its SPARQL address, instead of the graph's folder"
    query.add_argument("--endpoint", metavar="URL", help=about)
    server(query, "ask")
    query.set_defaults(filters={})
    exploring.declare(commands)

    export = command(
        commands, "export", "write the graph as RDF", "-o graph.ttl", "--ontology -o kgx.owl"
    )
    output(
        export,
        ".ttl, .nt, .rdf, .owl or .jsonld; add .gz to compress; - prints Turtle",
        required=True,
    )
    about = "only the profile's ontology, which needs no graph"
    export.add_argument("--ontology", action="store_true", help=about)

    status = command(commands, "status", "say what the graph holds", "--graph my-graph")
    status.add_argument("--format", choices=("table", "json"), default="table")
    validation.declare(commands)
    publishing.declare(commands)
    linking.declare(commands)
    inspection.declare(commands)
    learning.declare(commands)
    resolving.declare(commands)
    dictionaries.declare(commands)
    for name in filters:
        with suppress(argparse.ArgumentError):  # It is one of the command's own options.
            sub = commands.choices[filtered]
            sub.add_argument(name, action=_Filter, dest=argparse.SUPPRESS, metavar="VALUE")
    return parser
