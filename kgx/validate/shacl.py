"""Run pySHACL on a few documents at a time, so that memory stays small."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pyshacl
import rdflib
from pyoxigraph import NamedNode
from rdflib import RDF, RDFS, SH
from tqdm import tqdm

from kgx.rdf.export import to_rdflib
from kgx.rdf.shapes import shapes
from kgx.rdf.terms import Terms
from kgx.store.folder import State, open_triples
from kgx.validate.outcome import Fault, Outcome
from kgx.validate.parts import Parts, quads_of

_NODES_A_BATCH = 4000
_TYPE, _SUBCLASS_OF = NamedNode(str(RDF.type)), NamedNode(str(RDFS.subClassOf))


def check(folder: Path, state: State, parts: Parts, jobs: int, progress: bool) -> Outcome:
    batches = list(_batches(parts))
    work = partial(_faults, folder, state)
    with ExitStack() as stack:
        results: Iterator[list[Fault]] = map(work, batches)
        if jobs > 1 and len(batches) > 1:
            pool = ProcessPoolExecutor(min(jobs, len(batches)), get_context("spawn"))
            stack.callback(pool.shutdown, cancel_futures=True)
            results = pool.map(work, batches)
        hidden = None if progress else True
        bar = tqdm(results, "shacl", len(batches), leave=False, unit="batch", disable=hidden)
        faults = [fault for found in bar for fault in found]
    return Outcome.of("shacl", f"documents: {len(parts.documents):,}", faults)


def _batches(parts: Parts) -> Iterator[list[str]]:
    batch = list(parts.vocabulary)
    for nodes in parts.documents:
        if len(batch) >= _NODES_A_BATCH:
            yield batch
            batch = []
        batch += nodes
    yield batch


def _faults(folder: Path, state: State, nodes: list[str]) -> list[Fault]:
    """The shapes also need the classes of what the nodes point to, which is checked elsewhere."""
    store, own = open_triples(folder, state), set(nodes)
    quads = quads_of(store, nodes)
    for target in {quad.object for quad in quads}:
        if isinstance(target, NamedNode) and target.value not in own:
            quads += store.quads_for_pattern(target, _TYPE, None)
    quads += store.quads_for_pattern(None, _SUBCLASS_OF, None)
    data = to_rdflib(quads, Terms(state.settings).prefixes)
    rules = rdflib.Graph().parse(data=shapes(state.settings), format="turtle")
    report = pyshacl.validate(data, shacl_graph=rules, inplace=True)[1]
    faults = []
    for result in report.objects(None, SH.result):
        if (node := str(report.value(result, SH.focusNode))) in own:
            path, value = report.value(result, SH.resultPath), report.value(result, SH.value)
            about = " ".join(term.n3(data.namespace_manager) for term in (path, value) if term)
            faults.append(Fault(node, f"{about}: {report.value(result, SH.resultMessage)}"))
    return faults
