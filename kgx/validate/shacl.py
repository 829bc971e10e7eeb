"""Run pySHACL on one node of each kind, and on all the nodes of a kind that fails."""

from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack
from functools import partial
from multiprocessing import get_context
from pathlib import Path

import pyshacl
import rdflib
from pyoxigraph import NamedNode, Store
from rdflib import RDF, RDFS, SH
from tqdm import tqdm

from kgx.rdf.export import to_rdflib
from kgx.rdf.shapes import shapes
from kgx.rdf.terms import Terms
from kgx.store.folder import State, open_triples
from kgx.validate.likeness import alike
from kgx.validate.outcome import Fault, Outcome
from kgx.validate.parts import Parts, quads_of

_NODES_A_BATCH, _NODES_A_RUN = 60_000, 4000
"""Bounded, so that memory stays small."""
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
    store = open_triples(folder, state)
    rules = rdflib.Graph().parse(data=shapes(state.settings), format="turtle")
    listed = {str(item) for items in rules.objects(None, SH["in"]) for item in rules.items(items)}

    def judged(some: list[str]) -> Iterator[Fault]:
        for at in range(0, len(some), _NODES_A_RUN):
            yield from _judged(store, state, rules, some[at : at + _NODES_A_RUN])

    kinds = alike(store, nodes, listed)
    failed = {fault.node for fault in judged([kind[0] for kind in kinds])}
    return list(judged([node for kind in kinds if kind[0] in failed for node in kind]))


def _judged(store: Store, state: State, rules: rdflib.Graph, nodes: list[str]) -> list[Fault]:
    """The shapes also need the classes of what the nodes point to, which is checked elsewhere."""
    quads, own = quads_of(store, nodes), set(nodes)
    for target in {quad.object for quad in quads}:
        if isinstance(target, NamedNode) and target.value not in own:
            quads += store.quads_for_pattern(target, _TYPE, None)
    quads += store.quads_for_pattern(None, _SUBCLASS_OF, None)
    data = to_rdflib(quads, Terms(state.settings).prefixes)
    report = pyshacl.validate(data, shacl_graph=rules, inplace=True)[1]
    faults = []
    for result in report.objects(None, SH.result):
        if (node := str(report.value(result, SH.focusNode))) in own:
            path, value = report.value(result, SH.resultPath), report.value(result, SH.value)
            about = " ".join(term.n3(data.namespace_manager) for term in (path, value) if term)
            faults.append(Fault(node, f"{about}: {report.value(result, SH.resultMessage)}"))
    return faults
