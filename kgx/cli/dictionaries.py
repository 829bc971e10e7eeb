"""The commands that start a profile and look after its dictionaries."""

import shlex
import sys
from argparse import Namespace

from kgx.cli.console import Failures, counted, name_skipped, say
from kgx.cli.options import Commands, base, command, count, given, inputs, jobs, output, path

_FORMATS = ("nl", "csv", "skos", "owl")


def declare(commands: Commands) -> None:
    """Add the commands. Each sets `run` to its function."""
    about = "start a profile that already runs"
    examples = "factory", "mine --profile plant-health"
    copied = "the profile to copy (default: a small example)"
    sub = command(commands, "init", about, *examples, graph=False, profile_help=copied)
    about = "where to write it (default: my-profile)"
    sub.add_argument("folder", metavar="FOLDER", nargs="?", type=path, help=about)
    sub.set_defaults(run=_init, folder="my-profile")

    about = "check, convert and grow dictionaries"
    group = commands.add_parser("dict", help=about, description=f"{about.capitalize()}.")
    tools = group.add_subparsers(dest="tool", required=True, metavar="TOOL")

    about = "report every fault of some dictionaries, or of the whole profile"
    sub = command(tools, "check", about, "crops.txt pests.txt", "--profile mine", graph=False)
    about = "a dictionary, a folder of them, or a profile (default: the whole profile)"
    sub.add_argument("files", metavar="FILE", nargs="*", type=path, help=about)
    sub.set_defaults(run=_check)

    about = "convert between N/L, spreadsheet CSV, SKOS and OWL"
    examples = "crops.txt -o crops.csv", "thesaurus.rdf -o crops.txt --language en"
    sub = command(tools, "convert", about, *examples, graph=False)
    sub.add_argument("source", metavar="IN", type=path, help="the dictionary to read")
    about = ".txt for N/L; .csv or .tsv; .ttl, .rdf, .nt or .jsonld for SKOS; .owl"
    output(sub, about, required=True)
    about = "default: as the extension and the content say"
    sub.add_argument("--from", dest="source_format", choices=_FORMATS, help=about)
    about = "default: as the extension says"
    sub.add_argument("--to", dest="target_format", choices=_FORMATS, help=about)
    about = "the language of the labels (default: the profile's)"
    sub.add_argument("--language", metavar="CODE", help=about)
    base(sub, "concepts and classes")
    sub.set_defaults(run=_convert)

    about = "list the terms of a corpus that the dictionaries seem to lack"
    examples = "bulletins/", "bulletins/ --limit 500 --format csv > missing.csv"
    sub = command(tools, "suggest", about, *examples, graph=False)
    inputs(sub)
    jobs(sub)
    about = "show the first N (default: 50)"
    sub.add_argument("--limit", metavar="N", type=count, default=50, help=about)
    about = "only terms found in N documents or more (default: 1)"
    sub.add_argument("--min-documents", metavar="N", type=count, default=1, help=about)
    sub.add_argument("--format", choices=("table", "csv", "json"), default="table")
    sub.set_defaults(run=_suggest)


def _init(options: Namespace) -> int:
    from kgx.curate.starter import SAMPLES, init

    manifest = init(options.folder, profile=options.profile)
    folder = manifest.parent
    say(f"{manifest}: written. Edit it and the files that it names, but first try:")
    # "./" keeps the folder from being taken for a shipped profile, or for an option.
    place = manifest if manifest.suffix != ".toml" else folder
    prefix = "" if folder.is_absolute() else "./"
    job = ["dict", "check"]
    if (folder / SAMPLES).is_dir():
        job = ["extract", f"{prefix}{folder / SAMPLES}", "--format", "csv"]
    print(shlex.join(["kgx", *job, "--profile", f"{prefix}{place}"]))
    return 0


def _check(options: Namespace) -> int:
    from kgx.curate import check
    from kgx.output.tables import printable

    faults = check(options.files, **given(options, "profile"))
    for fault in faults:
        print(printable(str(fault)))
    sys.stdout.flush()
    say(counted(len(faults), "fault") if faults else "no fault")
    return 1 if faults else 0


def _convert(options: Namespace) -> int:
    from kgx.curate import convert

    chosen = given(options, "source_format", "target_format", "profile", "language", "base")
    done = convert(options.source, options.output, **chosen)
    for note in done.notes:
        say(f"{options.source}: {note}")
    counts = counted(done.entries, "concept"), counted(len(done.notes), "note")
    say(f"{options.output}: {', '.join(counts)}")
    return 0


def _suggest(options: Namespace) -> int:
    import kgx
    from kgx.curate import Suggestion, suggest
    from kgx.output import tables

    paths, skipped = kgx.find_inputs(options.inputs)
    name_skipped(skipped)
    failures = Failures()
    found = suggest(paths, on_error=failures, **given(options, "profile", "min_documents", "jobs"))
    shown = found[: options.limit]
    sys.stdout.write(tables.FORMATS[options.format](Suggestion._fields, shown))
    sys.stdout.flush()
    more = f" of {len(found):,}; --limit shows more" if shown != found else ""
    say(counted(len(shown), "term") + more)
    return failures.status
