"""SPARQL's functions and operators as SQL, where the kinds of their arguments make the two agree.

NULL stands for an unbound variable and for an error alike, as SQL's logic then is SPARQL's.
"""

from collections.abc import Sequence
from typing import NamedTuple

from kgx.columns.layout import LANGUAGE_MARK, Kind
from kgx.columns.syntax import Unsupported
from kgx.rdf.terms import PREFIXES

TERM, TEXT, DATE, INTEGER = Kind.TERM, Kind.TEXT, Kind.DATE, Kind.INTEGER
LABEL, BOOLEAN, QUOTIENT = Kind.LABEL, Kind.BOOLEAN, Kind.QUOTIENT


class Value(NamedTuple):
    sql: str
    kind: Kind
    certain: bool = True
    """Whether it is never NULL."""
    row: str = ""
    """The alias of the row that has its properties."""


_AS_TEXT = {
    TERM: "(SELECT iri FROM term WHERE id = {0})",
    LABEL: f"split_part({{0}}, '{LANGUAGE_MARK}', 1)",
    Kind.DOCUMENT: "(SELECT iri FROM document WHERE id = {0})",
    INTEGER: "CAST({0} AS VARCHAR)",
    **dict.fromkeys((TEXT, DATE, Kind.RELATION, Kind.PASSAGE), "{0}"),
}
_ORDERED = TEXT, DATE, INTEGER, Kind.DECIMAL
_BARE = INTEGER, BOOLEAN, Kind.DECIMAL
_EQUATED = *_ORDERED, TERM, LABEL, Kind.DOCUMENT, Kind.RELATION
_CASED, _UNSEEN = r"\p{Lu}\p{Ll}\p{Lt}ªº", r"\p{Mn}\p{Me}\p{Cf}\p{Lm}\p{Sk}''.:·‘’"
_LAST_SIGMA = f"([{_CASED}][{_UNSEEN}]*)Σ([{_UNSEEN}]*(?:[^{_CASED}{_UNSEEN}]|$))"
_LOWER = "lower(regexp_replace(replace({{0}}, 'İ', 'i\u0307'), '{}', '\\1ς\\2', 'g'))".format(
    _LAST_SIGMA.replace("{", "{{").replace("}", "}}")
)
"""SQL lowers letter by letter, and Unicode has two exceptions to that."""
_FUNCTIONS: dict[tuple[str, *tuple[Kind, ...]], tuple[str, Kind]] = {
    ("!", BOOLEAN): ("(NOT {0})", BOOLEAN),
    ("&&", BOOLEAN, BOOLEAN): ("({0} AND {1})", BOOLEAN),
    ("||", BOOLEAN, BOOLEAN): ("({0} OR {1})", BOOLEAN),
    ("YEAR", DATE): ("CAST({0}[1:4] AS BIGINT)", INTEGER),
    ("MONTH", DATE): ("CAST({0}[6:7] AS BIGINT)", INTEGER),
    ("DAY", DATE): ("CAST({0}[9:10] AS BIGINT)", INTEGER),
    ("STRLEN", TEXT): ("length({0})", INTEGER),
    ("LCASE", TEXT): (_LOWER, TEXT),
    ("CONTAINS", TEXT, TEXT): ("contains({0}, {1})", BOOLEAN),
    ("FLOOR", QUOTIENT): ("floor({0})", QUOTIENT),
    (PREFIXES["xsd"] + "integer", QUOTIENT): ("CAST(trunc({0}) AS BIGINT)", INTEGER),
    **{("STR", kind): (sql, TEXT) for kind, sql in _AS_TEXT.items()},
    **{
        (sign, INTEGER, INTEGER): (f"(CAST({{0}} AS BIGINT) {sign} {{1}})", INTEGER)
        for sign in "+-*"
    },
    **{
        (sign, kind, kind): (f"({{0}} {sign} {{1}})", BOOLEAN)
        for signs, kinds in ((("=", "!="), _EQUATED), (("<", "<=", ">", ">="), _ORDERED))
        for sign in signs
        for kind in kinds
    },
}


def quoted(text: str) -> str:
    return "'{}'".format(text.replace("'", "''"))


def call(name: str, arguments: Sequence[Value]) -> Value:
    sqls, kinds = [value.sql for value in arguments], [value.kind for value in arguments]
    certain, alike = all(value.certain for value in arguments), len(set(kinds)) == 1
    if (name, *kinds) == ("STR", Kind.DOCUMENT) and arguments[0].row:
        return Value(f"{arguments[0].row}.iri", TEXT)
    if known := _FUNCTIONS.get((name, *kinds)):
        return Value(known[0].format(*sqls), known[1], certain)
    first, *others = sqls
    match name, kinds:
        case "BOUND", _:
            return Value(f"({first} IS NOT NULL)", BOOLEAN)
        case "IN", _ if alike and kinds[0] in _EQUATED:
            return Value(f"({first} IN ({', '.join(others)}))", BOOLEAN, certain)
        case "COALESCE", _ if alike:
            certain = any(value.certain for value in arguments)
            return Value(f"coalesce({', '.join(sqls)})", kinds[0], certain)
        case "IF", [Kind.BOOLEAN, kind, other] if kind is other:
            sql = f"CASE {first} WHEN true THEN {others[0]} WHEN false THEN {others[1]} END"
            return Value(sql, kind, certain)
        case "CONCAT", _ if alike and kinds[0] is TEXT:
            return Value(f"({' || '.join(sqls)})", TEXT, certain)
        case "SUBSTR", [Kind.TEXT, *_] if all(map(_is_positive, others)):
            return Value(f"substring({', '.join(sqls)})", TEXT, certain)
        case "/", [Kind.INTEGER, Kind.INTEGER]:
            certain = certain and _is_positive(others[0])
            return Value(f"({first} / nullif({others[0]}, 0))", QUOTIENT, certain)
    raise Unsupported


def aggregate(name: str, distinct: bool, argument: Value, grouped: bool) -> Value:
    """But for COUNT, SPARQL gives nothing where SQL would pass over a NULL."""
    sql = f"{name}({'DISTINCT ' * distinct}{argument.sql})"
    if name == "COUNT":
        return Value(sql, INTEGER)
    if name == "SUM" and argument.certain and argument.kind is INTEGER:
        return Value(f"CAST(coalesce({sql}, 0) AS BIGINT)", INTEGER)
    if name != "SUM" and argument.certain and argument.kind in (*_ORDERED, TERM, LABEL):
        return Value(sql, argument.kind, certain=grouped)
    raise Unsupported


def shown(value: Value) -> str:
    """As a cell of an answer."""
    return value.sql if value.kind in _BARE else call("STR", [value]).sql


def spelled(value: Value) -> str:
    """As Turtle spells the term. A JSON string is one of Turtle's too."""
    text = shown(value)
    if value.kind in _BARE:
        return f"CAST({text} AS VARCHAR)"
    if value.kind not in (TEXT, DATE, LABEL):
        return f"'<' || {text} || '>'"
    language = f"nullif(split_part({value.sql}, '{LANGUAGE_MARK}', 2), '')"
    ends = {DATE: f"'^^<{PREFIXES['xsd']}date>'", LABEL: f"coalesce('@' || {language}, '')"}
    return f"CAST(to_json({text}) AS VARCHAR) || {ends.get(value.kind, quoted(''))}"


def sort_key(value: Value, descending: bool) -> str:
    sql = value.sql if value.kind in (TERM, LABEL) else shown(value)
    # SQL takes a bare number for a column's, and refuses other constants.
    return f"coalesce({sql}, NULL) {'DESC NULLS LAST' if descending else 'NULLS FIRST'}"


def _is_positive(sql: str) -> bool:
    return sql.isdigit() and int(sql) > 0
