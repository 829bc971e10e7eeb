"""A file of rules, as a person reads and edits it."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from pathlib import Path

from kgx.errors import InputError, unknown
from kgx.learn.options import FORMAT, Reading
from kgx.learn.rules import prolog
from kgx.learn.rules.background import SUBCLASS, Background
from kgx.learn.rules.committee import Committee, Rule
from kgx.learn.rules.prolog import Clause, Goal, Term, Var, clause_text
from kgx.learn.rules.solve import variables
from kgx.learn.tasks import Target

_ABOUT = """\
% Rules learned by kgx. docs/learning.md describes their predicates, and how to edit them.
% The number before a rule is its confidence. Each theory gives a candidate that of its best rule
% that fires, and the mean over the theories must reach the threshold."""
_SHARED = "% A rule that is written here counts in every theory."
_PARSED = (
    *("dep", "governs", "root", "on_path", "path_arc", "path_lacks", "path_within", "path_beyond"),
    "pos",
)
_DIRECTIVES = (
    "expected one of format(1), begin(model), end(model), reading(en, PARSER, reduced), "
    "relation(NAME, directed, THRESHOLD), class(NAME, THRESHOLD), joins(NAME, TYPE, TYPE) and "
    "theory(NAME, NUMBER), after the relation or class that it names"
)


def _directive(name: str, *arguments: Term) -> str:
    return clause_text(Clause(None, (Goal(name, arguments),)))


def write(committees: Sequence[Committee]) -> str:
    reading, background = committees[0].reading, _needed(committees)
    graphs = "reduced" if reading.reduction else "whole"
    lines = [_ABOUT, _directive("format", FORMAT), _directive("begin", "model")]
    lines.append(_directive("reading", reading.language, reading.parser, graphs))
    lines += ["\n% Background knowledge"] * bool(background)
    lines += map(clause_text, background)
    for committee in committees:
        lines += _committee(committee)
    lines += ["\n" + _directive("end", "model"), _SHARED]
    return "\n".join(lines) + "\n"


def _committee(committee: Committee) -> Iterator[str]:
    target, threshold = committee.target, committee.threshold
    way = "directed" if target.directed else "undirected"
    declared = ("relation", target.name, way) if target.arity == 2 else ("class", target.name)
    yield "\n" + _directive(*declared, threshold)
    yield from (_directive("joins", target.name, *types) for types in target.signatures)
    yield _SHARED
    for number, theory in enumerate([committee.shared, *committee.theories]):
        yield from ["\n" + _directive("theory", target.name, number)] * bool(number)
        for clause, right, wrong in sorted(theory, key=lambda rule: -rule.right):
            if covered := right + wrong:
                yield f"% covers {covered}, of which {right} true: precision {right / covered:.2f}"
            yield f"{clause.weight:g} :: {clause_text(clause)}"


def read(text: str, path: Path) -> list[Committee]:
    reading = Reading("en", "none", True)
    declared: dict[Term, tuple[Target, float, list[list[Clause]]]] = {}
    loose, has_format, is_cut = list[Clause](), False, False
    current: Term | None = None  # The relation whose theory is open.
    for clause in prolog.read(text, path):
        if head := clause.head:
            (declared[head.name][2][-1] if head.name == current else loose).append(clause)
            continue
        current = None
        match clause.body:
            case [Goal("begin" | "end" as edge, ("model",))]:
                is_cut = edge == "begin"
            case [Goal("format", (int(version),))]:
                if version > FORMAT:
                    raise InputError(
                        path, f"written by a newer kgx (format {version}); upgrade kgx"
                    )
                has_format = True
            case [Goal("reading", (str(language), str(parser), "reduced" | "whole" as graphs))]:
                reading = Reading(language, parser, graphs == "reduced")
            case [
                Goal(
                    "relation",
                    (str(name), "directed" | "undirected" as way, int() | float() as cut),
                )
            ] if name not in declared:
                declared[name] = Target(name, 2, way == "directed"), cut, [[]]
            case [Goal("class", (str(name), int() | float() as cut))] if name not in declared:
                declared[name] = Target(name, 1), cut, [[]]
            case [Goal("joins", (name, str(first), str(second)))] if name in declared:
                target, cut, theories = declared[name]
                signatures = (*target.signatures, (first, second))
                declared[name] = (
                    Target(target.name, target.arity, target.directed, signatures),
                    cut,
                    theories,
                )
            case [Goal("theory", (name, _))] if name in declared:
                declared[current := name][2].append([])
            case _:
                raise InputError(path, _DIRECTIVES, clause.line)
    if is_cut:
        cause = (
            f'the file is cut short; copy it again, or close it with "{_directive("end", "model")}"'
        )
        raise InputError(path, cause)
    own = list[Clause]()
    for clause in loose:
        name = clause.head.name if clause.head else ""
        (declared[name][2][0] if name in declared else own).append(clause)
    if not (has_format and declared):
        raise InputError(path, "not a model: it needs format(1), and a relation or a class")
    background = Background(own, path)
    committees = []
    for target, cut, theories in declared.values():
        if not 0 <= cut <= 1:
            raise InputError(path, f'the threshold of "{target.name}" must be from 0 to 1')
        if target.arity == 2 and not target.signatures:
            raise InputError(
                path, f"say which types it joins: {_directive('joins', target.name, 'a', 'b')}"
            )
        shared, *others = (
            [_rule(c, target, background, path) for c in theory] for theory in theories
        )
        committees.append(Committee(target, others, cut, background, reading, shared))
    names, used = [c.target.name for c in committees], _needed(committees)
    for clause in own:  # A rule under a mistyped name would be silently lost.
        if clause not in used and clause.head and get_close_matches(clause.head.name, names):
            raise InputError(path, unknown("relation", clause.head.name, names), clause.line)
    return committees


def check_unparsed(committees: Sequence[Committee], path: Path) -> None:
    """Refuse the rules that cannot be judged in sentences that no parser has read."""
    rules = (r.clause for c in committees for theory in (c.shared, *c.theories) for r in theory)
    for clause in (*_needed(committees), *rules):
        if name := next((goal.name for goal in clause.body if goal.name in _PARSED), None):
            cause = f'"{name}" needs a parser, and the model has none'
            remedy = "name a spaCy model in reading(...), or learn it again with --parser"
            raise InputError(path, f"{cause}; {remedy}", clause.line)


def _needed(committees: Sequence[Committee]) -> list[Clause]:
    """The background knowledge that the rules rest on."""
    rules = (rule for c in committees for theory in (c.shared, *c.theories) for rule in theory)
    names, needed = {SUBCLASS, *(goal.name for r in rules for goal in r.clause.body)}, []
    for clause in reversed(committees[0].background.clauses):
        if clause.head and clause.head.name in names:
            names.update(goal.name for goal in clause.body)
            needed.append(clause)
    return needed[::-1]


def _rule(clause: Clause, target: Target, background: Background, path: Path) -> Rule:
    given: list[Var] = sorted(variables(head := clause.head or Goal("")))
    if not len(given) == len(head.arguments) == target.arity:
        raise InputError(
            path, f'"{target.name}" takes {target.arity} different variables', clause.line
        )
    background.check(clause, path, given)
    return Rule(clause)
