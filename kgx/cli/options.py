"""What the commands' declarations share. Like them, it imports nothing heavy."""

import argparse
import os
from typing import Any, TypeAlias

from kgx.files import DEFAULT_GRAPH

Commands: TypeAlias = "argparse._SubParsersAction[argparse.ArgumentParser]"
DOCUMENT = "a text, PDF, HTML, XML or JSON Lines file"


def path(text: str) -> str:
    if not text:
        raise argparse.ArgumentTypeError("the path is empty")
    return text


def count(text: str) -> int:
    if not text.isdecimal() or int(text) < 1:
        raise argparse.ArgumentTypeError(f'"{text}" is not a whole number of 1 or more')
    return int(text)


def command(
    commands: Commands,
    name: str,
    about: str,
    *examples: str,
    graph: bool = True,
    profile: bool = True,
    profile_help: str = "",
) -> argparse.ArgumentParser:
    sub = commands.add_parser(
        name,
        help=about,
        description=f"{about[0].upper()}{about[1:]}.",
        formatter_class=argparse.RawDescriptionHelpFormatter,
        allow_abbrev=False,
        add_help=name != "query",
    )
    sub.epilog = "examples:" + "".join(f"\n  {sub.prog} {example}" for example in examples)
    default = "the graph's, or plant-health" if graph else "plant-health"
    about = profile_help or f"default: {default}"
    if profile:
        sub.add_argument("--profile", metavar="NAME|PATH", type=path, help=about)
    if graph:
        about = f"the graph's folder (default: ./{DEFAULT_GRAPH})"
        sub.add_argument("--graph", metavar="DIR", type=path, default=DEFAULT_GRAPH, help=about)
    return sub


def inputs(sub: argparse.ArgumentParser) -> None:
    sub.add_argument("inputs", metavar="INPUT", nargs="+", help=f"{DOCUMENT}, or a folder of them")


def jobs(sub: argparse.ArgumentParser) -> None:
    about = "the number of processes (default: one a core)"
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
    sub.add_argument("--jobs", metavar="N", type=count, default=cores or 1, help=about)


def base(sub: argparse.ArgumentParser, of: str = "your data") -> None:
    sub.add_argument("--base", metavar="IRI", help=f"the start of the IRIs of {of}")


def extraction(sub: argparse.ArgumentParser) -> None:
    inputs(sub)
    jobs(sub)
    about = "extract on the Dask cluster at this address, such as tcp://127.0.0.1:8786"
    sub.add_argument("--scheduler", metavar="URL", type=_filled, help=about)
    base(sub)


def output(sub: argparse.ArgumentParser, about: str, required: bool = False) -> None:
    sub.add_argument("-o", "--output", metavar="FILE", type=path, required=required, help=about)


def server(sub: argparse.ArgumentParser, verb: str) -> None:
    about = f"the store's graph to {verb} (default: the graph's base IRI)"
    sub.add_argument("--named-graph", metavar="IRI", type=_filled, help=about)
    about = "how long the server may stay silent (default: 300)"
    sub.add_argument("--timeout", metavar="SECONDS", type=count, help=about)


def _filled(text: str) -> str:
    """An unset shell variable must not stand for the default."""
    if not text:
        raise argparse.ArgumentTypeError("the address is empty")
    return text


def given(options: argparse.Namespace, *names: str) -> dict[str, Any]:
    """The options that the user set. The API has the defaults of the others."""
    return {name: value for name in names if (value := getattr(options, name))}
