"""Rules as SWRL, in RDF.

SWRL has no atoms of three arguments. A predicate of the pair is one of the candidate, `?pair`,
and the type of a dependency goes into its property's name.
"""

from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import quote

from rdflib import OWL, RDF, RDFS, BNode, Graph, Literal, Namespace, URIRef
from rdflib.collection import Collection
from rdflib.term import Node

from kgx.errors import UsageError
from kgx.files import replacing
from kgx.learn.rules.background import PAIR, built_in
from kgx.learn.rules.committee import Committee
from kgx.learn.rules.prolog import COMPARISONS, Clause, Goal, Term, Var, clause_text
from kgx.learn.rules.solve import ANY

SWRL = Namespace("http://www.w3.org/2003/11/swrl#")
SWRLB = Namespace("http://www.w3.org/2003/11/swrlb#")
TERMS = Namespace("https://w3id.org/kgx-builder/rules#")
_SYNTAXES = {".ttl": "turtle", ".owl": "xml"}
_BUILT_INS = dict(
    zip(
        COMPARISONS,
        ("lessThanOrEqual", "greaterThanOrEqual", "notEqual", "lessThan", "greaterThan", "equal"),
        strict=True,
    )
)
_VALUED = {mode.name for mode in built_in() if mode.places[-1][0] == "#"} | {"length", "position"}
_OF_PAIR = {mode.name for mode in built_in() if mode.places[:2] == PAIR}
_CANDIDATE = Var("pair")


def checked_syntax(path: Path) -> str:
    if path.suffix.lower() not in _SYNTAXES:
        raise UsageError(f"{path}: a file of SWRL must end in {', '.join(_SYNTAXES)}")
    return _SYNTAXES[path.suffix.lower()]


def export(committees: Sequence[Committee], path: Path) -> None:
    """Each distinct rule, with its confidence as a comment. SWRL has no vote."""
    syntax, writer = checked_syntax(path), _Writer()
    rules = (r.clause for c in committees for theory in (c.shared, *c.theories) for r in theory)
    for clause in {clause_text(c): c for c in (*committees[0].background.clauses, *rules)}.values():
        writer.add(clause)
    with replacing(path) as file:
        writer.graph.serialize(file, syntax)


class _Writer:
    def __init__(self) -> None:
        self.graph = Graph()
        self.graph.bind("swrl", SWRL)
        self.graph.bind("", TERMS)
        self.graph.add((URIRef(TERMS.removesuffix("#")), RDF.type, OWL.Ontology))

    def add(self, clause: Clause) -> None:
        head, body = clause.head or Goal(""), list(clause.body)
        if not (any(isinstance(term, Var) for term in head.arguments) or body):
            return  # The ontology's classes, or a user's list: data, and no rule.
        for at, goal in enumerate(body):
            if goal.negated or len(goal.arguments) > 2 + (goal.name in {*_OF_PAIR, "dep"}):
                raise UsageError(
                    f"SWRL has no negation and no third argument: {clause_text(clause)}"
                )
            terms = (Var(f"any{at}x{n}") if t == ANY else t for n, t in enumerate(goal.arguments))
            body[at] = goal._replace(arguments=tuple(terms))
        pairs = {goal.arguments[:2] for goal in body if goal.name in _OF_PAIR}
        ends = (zip(("first", "second"), pair, strict=True) for pair in pairs)
        body[:0] = [Goal(name, (_CANDIDATE, end)) for both in ends for name, end in both]
        rule = self._node(SWRL.Imp, body=self._atoms(body), head=self._atoms([head]))
        self.graph.add((rule, RDFS.label, Literal(clause_text(clause))))
        self.graph.add((rule, RDFS.comment, Literal(f"confidence {clause.weight:g}")))

    def _node(self, kind: URIRef, **properties: Node) -> BNode:
        self.graph.add((node := BNode(), RDF.type, kind))
        for name, value in properties.items():
            self.graph.add((node, SWRL[name], value))
        return node

    def _atoms(self, goals: Sequence[Goal]) -> Node:
        rest: Node = RDF.nil
        for goal in reversed(goals):
            cell = self._node(SWRL.AtomList)
            self.graph.add((cell, RDF.first, self._atom(goal)))
            self.graph.add((cell, RDF.rest, rest))
            rest = cell
        return rest

    def _atom(self, goal: Goal) -> Node:
        name, arguments = goal.name, goal.arguments
        if name in _OF_PAIR:
            arguments = _CANDIDATE, *arguments[2:]
        elif name == "dep":
            kind, *others = arguments
            name, arguments = "governs" if isinstance(kind, Var) else f"dep_{kind}", tuple(others)
        first, *rest = terms = list(self._terms(arguments))
        if name in _BUILT_INS:
            listed = Collection(self.graph, BNode(), terms).uri
            return self._node(SWRL.BuiltinAtom, builtin=SWRLB[_BUILT_INS[name]], arguments=listed)
        term = TERMS[quote(name, safe="")]
        if not rest:
            self.graph.add((term, RDF.type, OWL.Class))
            return self._node(SWRL.ClassAtom, classPredicate=term, argument1=first)
        is_value = name in _VALUED or isinstance(rest[0], Literal)
        self.graph.add((term, RDF.type, OWL.DatatypeProperty if is_value else OWL.ObjectProperty))
        kind_of_atom = SWRL.DatavaluedPropertyAtom if is_value else SWRL.IndividualPropertyAtom
        return self._node(kind_of_atom, propertyPredicate=term, argument1=first, argument2=rest[0])

    def _terms(self, arguments: Sequence[Term]) -> Iterator[Node]:
        for term in arguments:
            if isinstance(term, Var):
                self.graph.add(
                    (node := URIRef(f"urn:swrl#{quote(term.name)}"), RDF.type, SWRL.Variable)
                )
                yield node
            else:
                yield Literal(term)
