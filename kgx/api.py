"""The jobs that kgx does, for Python programs."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from pyoxigraph import Quad, RdfFormat, parse

from kgx import batch, pipeline
from kgx.batch.inputs import Inputs, OnError, find_inputs, listed, sifted
from kgx.errors import UsageError
from kgx.files import DEFAULT_GRAPH, Output, exists, writing
from kgx.learn.needs import check_installed
from kgx.learn.options import PEOPLE_METHODS
from kgx.model import Document, Extraction
from kgx.output.formats import choose_format
from kgx.profile import DEFAULT_PROFILE, AnyProfile, Profile, as_profile
from kgx.rdf import export
from kgx.rdf.terms import DEFAULT_BASE, Terms, checked_base
from kgx.store.asking import whose_questions
from kgx.store.filters import Values
from kgx.store.folder import finished_state, read_state
from kgx.store.questions import Question, find_question, question_files

if TYPE_CHECKING:
    import rdflib

    from kgx.explore.charts.chart import Chart
    from kgx.explore.compare import Comparison
    from kgx.learn.methods import AnyLearner, AnyModel
    from kgx.learn.scores import Scores
    from kgx.resolve.learners import PeopleLearner
    from kgx.store.build import BuildReport
    from kgx.store.removal import RemovalReport
    from kgx.store.update import Progress

PEOPLE = "people"


def build(
    inputs: Inputs,
    graph: str | Path = DEFAULT_GRAPH,
    *,
    profile: AnyProfile | None = None,
    base: str | None = None,
    jobs: int = 1,
    scheduler: str | None = None,
    progress: "Progress" = lambda done, total: None,
) -> "BuildReport":
    """Add or refresh documents in a graph folder. Bad inputs are reported; the rest are built.

    `profile` and `base` default to those of the folder's last build.
    """
    from kgx.store import build as builder
    from kgx.store.update import Plan

    last = read_state(Path(graph))
    base = checked_base(base or (last.base if last else DEFAULT_BASE))
    paths, skipped = find_inputs(given := listed(inputs))
    loaded = as_profile(profile or _profile_of(graph))
    plan = Plan(Path(graph), loaded, base, jobs, scheduler, progress)
    report = builder.build(list(map(Path, given)), paths, plan)
    report.skipped = skipped
    return report


def remove(
    documents: Inputs = (),
    graph: str | Path = DEFAULT_GRAPH,
    *,
    missing: bool = False,
    superseded: bool = False,
    profile: AnyProfile | None = None,
    jobs: int = 1,
    progress: "Progress" = lambda done, total: None,
) -> "RemovalReport":
    """Drop documents, each given by its file, its folder, its `source`, its id or its IRI.

    `missing` drops those whose files are gone. Any removal erases the earlier versions of changed
    documents, and `superseded` does only that. No input file is touched.
    """
    from kgx.store import removal
    from kgx.store.update import Plan

    names = list(map(str, listed(documents)))
    if "" in names or not (names or missing or superseded):
        raise UsageError("name the documents to remove, or give --missing")
    base = finished_state(Path(graph)).base
    plan = Plan(Path(graph), as_profile(profile or _profile_of(graph)), base, jobs, None, progress)
    return removal.remove(names, missing, superseded, plan)


def extract(
    inputs: Inputs,
    *,
    profile: AnyProfile = DEFAULT_PROFILE,
    jobs: int = 1,
    scheduler: str | None = None,
    on_error: OnError | None = None,
) -> Iterator[Extraction]:
    """Extract each document, with no graph. A bad input is raised, or passed to `on_error`."""
    results = batch.run(find_inputs(inputs)[0], as_profile(profile), _unchanged, jobs, scheduler)
    return sifted(results, on_error)


def extract_text(text: str, *, profile: AnyProfile = DEFAULT_PROFILE) -> Extraction:
    """Extract one text. For many, load the profile once with `Profile.load`."""
    return pipeline.extract(Document("text", text), as_profile(profile))


def extract_to(
    output: Output,
    inputs: Inputs,
    *,
    format: str | None = None,
    profile: AnyProfile = DEFAULT_PROFILE,
    base: str = DEFAULT_BASE,
    jobs: int = 1,
    scheduler: str | None = None,
    on_error: OnError | None = None,
) -> None:
    """As `extract`, streamed in a format of `kgx extract`: by default, a path's extension's."""
    writer = partial(choose_format(format, output), base=checked_base(base))
    paths, loaded = find_inputs(inputs)[0], as_profile(profile)
    overwrites = isinstance(output, str | Path) and exists(output)
    if overwrites and any(exists(path) and path.samefile(str(output)) for path in paths):
        raise UsageError(f"{output} is one of the inputs; write to another file or folder")
    parts = sifted(batch.run(paths, loaded, writer, jobs, scheduler), on_error)
    with writing(output) as stream:
        stream.writelines(writer(loaded).join(parts))


def identify(
    inputs: Inputs,
    name: str | None = None,
    *,
    profile: AnyProfile = PEOPLE,
    jobs: int = 1,
    on_error: OnError | None = None,
) -> list[tuple[str, str]]:
    """Rows of a document and a person. With `name`, one a document: "" if it lacks the name."""
    from kgx.resolve import persons
    from kgx.resolve.chains import words_of

    if name is not None and not words_of(name):
        raise UsageError('the name has no word; give one such as "John Smith"')
    name, loaded = " ".join((name or "").split()), as_profile(profile)
    persons.chain_settings(loaded)
    results = batch.run(find_inputs(inputs)[0], loaded, partial(persons.Sighter, name=name), jobs)
    return persons.identify(list(sifted(results, on_error)), name, loaded)


def questions(
    graph: str | Path = DEFAULT_GRAPH, *, profile: AnyProfile | None = None
) -> list[Question]:
    """The canned questions of a profile: by default the graph's, or else the default one."""
    return list(map(Question.from_file, question_files(*whose_questions(graph, profile)).values()))


def question(
    name: str | Path, graph: str | Path = DEFAULT_GRAPH, *, profile: AnyProfile | None = None
) -> Question:
    """One of `questions`, or the question in a `.rq` file."""
    return find_question(name, *whose_questions(graph, profile))


def plot(
    kind: str,
    graph: str | Path = DEFAULT_GRAPH,
    *,
    profile: AnyProfile | None = None,
    lang: str = "en",
    measure: str | None = None,
    level: str | None = None,
    step: str | None = None,
    top: int | None = None,
    **filters: Values,
) -> "Chart":
    """A chart of `kgx plot`. A notebook shows it, and `save` writes it to a file."""
    from kgx.explore.charts import draw
    from kgx.explore.explorer import Explorer

    options = {"measure": measure, "level": level, "step": step, "top": top}
    return draw(kind, Explorer(graph, profile), lang, options, filters)


def compare(
    graph: str | Path = DEFAULT_GRAPH,
    *,
    profile: AnyProfile | None = None,
    over: str | None = None,
    top: int | None = None,
    **filters: Values,
) -> "Comparison":
    """Test, pair by pair, whether the relations that pass the filters are spread alike in time."""
    from kgx.explore.compare import compare
    from kgx.explore.explorer import Explorer

    return compare(Explorer(graph, profile), over, top, filters)


def learner(corpus: Inputs, **options: Any) -> "AnyLearner | PeopleLearner":
    """Read labelled sentences or texts, to `train` a model or to `cross_validate`."""
    from kgx.learn import methods

    if options.get("method") in PEOPLE_METHODS:
        return _people_learner(corpus, **options)
    if misplaced := {"seeds", "profile"} & options.keys():
        raise UsageError(f"--{min(misplaced)} goes with the methods for people")
    return methods.learner(list(map(Path, listed(corpus))), options)


def _people_learner(
    inputs: Inputs, method: str, seeds: str | Path = "", profile: AnyProfile = PEOPLE, **others: Any
) -> "PeopleLearner":
    if others or bool(seeds) == (method == "persons"):
        needs = "" if method == "persons" else "needs --seeds, and "
        raise UsageError(f"--method {method} {needs}takes no setting but --profile")
    check_installed("sklearn")
    from kgx.batch import reading
    from kgx.resolve.learners import AttributeLearner, IdentityLearner, PersonLearner
    from kgx.resolve.persons import chain_settings

    chain_settings(loaded := as_profile(profile))
    documents = list(sifted(enumerate(reading.documents(find_inputs(inputs)[0], loaded)), None))
    if method == "persons":
        return PersonLearner(documents, loaded)
    learner = AttributeLearner if method == "attributes" else IdentityLearner
    return learner(documents, Path(seeds), loaded)


def load_model(path: str | Path) -> "AnyModel":
    """A model of relations, of relevance or of names, as its file says."""
    from kgx.learn import methods

    return methods.load(Path(path))


def score_model(model: "AnyModel", corpus: Inputs, *, reparse: bool = False) -> "Scores":
    """With `reparse`, the corpus's own parses give way to those of the model's parser."""
    from kgx.learn import methods

    return methods.score(model, list(map(Path, listed(corpus))), reparse)


def ontology(profile: AnyProfile = DEFAULT_PROFILE) -> "rdflib.Graph":
    """A profile's SKOS/OWL ontology, without any document."""
    return export.to_rdflib(*_ontology(as_profile(profile)))


def export_ontology(
    path: Output, graph: str | Path = DEFAULT_GRAPH, *, profile: AnyProfile | None = None
) -> None:
    """Write the ontology alone, as `Graph.export` would. `profile` defaults as in `questions`."""
    triples, prefixes = _ontology(as_profile(profile or _profile_of(graph)))
    export.write(triples, path, prefixes)


def _profile_of(graph: str | Path) -> str:
    last = read_state(Path(graph))
    return last.checked_profile(Path(graph)) if last else DEFAULT_PROFILE


def _unchanged(profile: Profile) -> Callable[[Extraction], Extraction]:
    return lambda extraction: extraction


def _ontology(profile: Profile) -> tuple[Iterable[Quad], dict[str, str]]:
    from kgx.rdf.ontology import ontology

    terms = Terms(profile.settings)
    return parse(terms.prologue + ontology(profile), RdfFormat.TURTLE), terms.prefixes
