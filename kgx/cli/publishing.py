"""The command that loads a graph into a triple store."""

import time
from argparse import Namespace

import kgx
from kgx.cli.console import counted, progress_bar, say
from kgx.cli.options import Commands, command, given, server


def declare(commands: Commands) -> None:
    sub = command(
        commands,
        "load",
        "publish this graph as one named graph of a triple store",
        "http://localhost:7878/store",
        "http://localhost:8890/sparql-graph-crud-auth --named-graph https://example.org/bsv",
    )
    about = "the store's Graph Store address; set KGX_USER and KGX_PASSWORD if it needs them"
    sub.add_argument("url", metavar="URL", help=about)
    server(sub, "replace")
    about = "replace the named graph even if it holds other data, which is then lost"
    sub.add_argument("--replace", action="store_true", help=about)
    sub.set_defaults(run=_load)


def _load(options: Namespace) -> int:
    started = time.monotonic()
    graph = kgx.Graph(options.graph, options.profile)
    with progress_bar("triples", scaled=True) as progress:
        chosen = given(options, "named_graph", "timeout")
        loaded = graph.load_into(options.url, replace=options.replace, progress=progress, **chosen)
    took = f"{time.monotonic() - started:.1f} s"
    what = f"{counted(loaded.triples, 'triple')} loaded into <{loaded.named_graph}>"
    say(f"{what} in place of what it held, in {took}")
    return 0
