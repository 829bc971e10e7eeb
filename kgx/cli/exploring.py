"""The commands that show a graph: in a browser, as a chart, or as tests."""

import os
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import kgx
from kgx.cli.console import counted, say
from kgx.cli.options import Commands, command, count, given, output

_FILTERS = (
    "Filters are those of kgx query, such as --crop, --region, --from, --to and --status,\n"
    "with --text for words of the document and --relation for a type of relation."
)
_MOST_NAMED = 5


def declare(commands: Commands) -> None:
    sub = command(commands, "serve", "open the explorer, and a SPARQL endpoint", "--port 8080")
    sub.add_argument("--port", metavar="N", type=int, help="default: 8000; 0 takes a free one")
    about = "the address to listen on (default: 127.0.0.1, for this machine only)"
    sub.add_argument("--host", metavar="ADDRESS", help=about)
    about = "another name by which browsers reach this machine; may be repeated"
    sub.add_argument("--allow-host", metavar="NAME", action="append", help=about)
    about = "how long a user's query may run (default: 30)"
    sub.add_argument("--timeout", metavar="SECONDS", type=count, help=about)
    sub.add_argument("--no-browser", action="store_true", help="do not open a browser")
    sub.set_defaults(run=_serve)

    sub = command(
        commands,
        "plot",
        "draw a chart",
        "timeline --crop colza --pest méligèthe -o meligethe.png",
        "map --disease mildiou --measure share --lang fr -o mildiou.svg",
        "venn --crop blé --crop orge --crop colza -o shared.html",
        'network --act "act 2" --top 12 -o act-2.svg',
    )
    sub.add_argument("kind", metavar="timeline|calendar|parallel|proportions|venn|map|network")
    output(sub, ".png, .svg or .html", required=True)
    about = "timeline, calendar, map: count documents (the default), or their share of all"
    sub.add_argument("--measure", choices=("documents", "share"), help=about)
    about = "map: today's regions, or those that they replaced"
    sub.add_argument("--level", choices=("new", "old"), help=about)
    about = "timeline: default: month, or year for over 15 years"
    sub.add_argument("--step", choices=("month", "year"), help=about)
    about = "proportions, parallel: the most bars, or names on an axis; map of events: months"
    about += "; network: nodes (default: 20)"
    sub.add_argument("--top", metavar="N", type=count, help=about)
    sub.add_argument("--lang", metavar="CODE", help="en (the default) or fr")
    _filtered(sub, run=_plot)

    sub = command(
        commands,
        "compare",
        "test whether relations are spread alike over time",
        "--crop colza --pest méligèthe --pest altise --over season",
        "--crop blé --format csv",
    )
    about = "compare the dates (the default), or the days in the year"
    sub.add_argument("--over", choices=("dates", "season"), help=about)
    about = "compare the N most reported relations (default: 10)"
    sub.add_argument("--top", metavar="N", type=count, help=about)
    sub.add_argument("--format", choices=("table", "csv", "json"), default="table")
    _filtered(sub, run=_compare)


def _filtered(sub: ArgumentParser, run: object) -> None:
    sub.description = f"{sub.description}\n\n{_FILTERS}"
    sub.set_defaults(run=run, filters={})


def _serve(options: Namespace) -> int:
    has_screen = sys.platform != "linux" or {"DISPLAY", "WAYLAND_DISPLAY"} & os.environ.keys()

    def ready(url: str) -> None:
        print(url, flush=True)
        say(f"The explorer is at {url} and its SPARQL endpoint at {url}sparql. Ctrl-C stops it.")
        if has_screen and sys.stdout.isatty() and not options.no_browser:
            import webbrowser
            from threading import Thread

            Thread(target=webbrowser.open, args=[url], daemon=True).start()

    chosen = given(options, "profile", "host", "allow_host", "timeout")
    chosen |= {} if options.port is None else {"port": options.port}
    with suppress(KeyboardInterrupt):
        kgx.serve(options.graph, ready=ready, **chosen)
    return 0


def _plot(options: Namespace) -> int:
    from kgx.explore.charts.chart import checked_extension

    checked_extension(options.output)
    chosen = given(options, "profile", "lang", "measure", "level", "step", "top")
    chart = kgx.plot(options.kind, options.graph, **chosen, **options.filters)
    chart.save(options.output)
    say(f"{options.output}: {chart.title}{'; no observation passes the filters' * chart.is_empty}")
    return 0


def _compare(options: Namespace) -> int:
    from kgx.output.tables import FORMATS

    found = kgx.compare(
        options.graph, **given(options, "profile", "over", "top"), **options.filters
    )
    print(FORMATS[options.format](found.columns, found.rows), end="", flush=True)
    say(found.note)
    if found.left_out:
        some = [f"{name} ({n})" for name, n in found.left_out.items()][:_MOST_NAMED]
        more = "…" * (len(found.left_out) > _MOST_NAMED)
        left = counted(len(found.left_out), "relation")
        say(f"{left} left out, with fewer documents: {', '.join(some)}{more}")
    return 0
