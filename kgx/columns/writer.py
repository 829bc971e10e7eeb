"""Fill a graph's tables, or bring a copy of the last ones up to date."""

import glob
import shutil
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

import msgspec
from pyoxigraph import Literal, NamedNode, Triple

from kgx.columns.database import connect
from kgx.columns.layout import LANGUAGE_MARK, Kind, Property, layout
from kgx.columns.rows import document_columns, relation_columns
from kgx.columns.values import quoted
from kgx.profile import Settings
from kgx.rdf.schema import PART_OF
from kgx.rdf.terms import Terms, expanded

_DECODED = {
    Kind.TERM: "(SELECT id FROM spelling WHERE turtle = {0})",
    Kind.DOCUMENT: "(SELECT id FROM document WHERE iri = {0}[2:-2])",
    Kind.PASSAGE: "{0}[2:-2]",
    Kind.RELATION: "{0}[2:-2]",
    Kind.DECIMAL: "CAST(split_part({0}, '\"', 2) AS DOUBLE)",
    Kind.TEXT: "json_extract_string({0}, '$')",
    Kind.DATE: "{0}[2:11]",
    Kind.INTEGER: "if(trim({0}, '0123456789') != '', -1, CAST({0} AS BIGINT))",
}
_MEMORY = "400MB"
_ROWS_A_GROUP = 16_384
"""A query passes over the groups of rows that cannot hold its concepts."""


class Writer:
    """Use it with `closing`. Its drafts lie beside the file, so that they go with it."""

    def __init__(self, path: Path, last: Path | None, settings: Settings) -> None:
        self._drafts, self._layout = path.with_name("drafts"), layout(settings)
        self._prefixes = Terms(settings).prefixes
        self._drafts.mkdir()
        # DuckDB will not write to a path that this process still reads, even if it was deleted.
        self._path, self._draft = path, self._drafts / path.name
        if last:
            shutil.copyfile(last, self._draft)
        limits = {"memory_limit": _MEMORY, "temp_directory": str(self._drafts), "threads": "2"}
        # The file counts only once it is finished, so it needs no log.
        options = f"ROW_GROUP_SIZE {_ROWS_A_GROUP}, RECOVERY_MODE no_wal_writes"
        self._db = connect(self._draft, options, **limits)

    def close(self) -> None:
        self._db.close()
        self._draft.rename(self._path)
        shutil.rmtree(self._drafts)

    def start(self, ontology: Sequence[Triple]) -> None:
        """Make the tables of a graph with no document."""
        names = (p.name for p in self._layout.properties if p.is_link and p.owner is Kind.TERM)
        links = {expanded(name, self._prefixes): name for name in names}
        iris = {n for t in ontology for n in (t.subject, t.object) if isinstance(n, NamedNode)}
        terms = list(enumerate(sorted(iris, key=lambda iri: iri.value)))
        ids: dict[object, int] = {iri: number for number, iri in terms}
        self._create("TABLE term", ((n, iri.value) for n, iri in terms), id="INT", iri="VARCHAR")
        rows = (
            (links[t.predicate.value], ids[t.subject], ids.get(t.object), _label(t.object))
            for t in ontology
            if t.predicate.value in links
        )
        self._create("TABLE link", rows, p="VARCHAR", s="INT", o="INT", label="VARCHAR")
        self._db.execute("CREATE TABLE detail (p VARCHAR, s VARCHAR, o INT)")

    def drop(self, documents: Collection[str]) -> None:
        self._create("TEMP TABLE dropped", ([iri] for iri in documents), iri="VARCHAR")
        ids = "(SELECT id FROM document SEMI JOIN dropped USING (iri))"
        self._drop_relations(f'"prov:wasDerivedFrom" IN {ids}')
        self._db.execute(
            f"DELETE FROM link WHERE p = 'dct:spatial' AND s IN {ids};"
            f"DELETE FROM document WHERE id IN {ids}"
        )

    def _drop_relations(self, condition: str) -> None:
        self._db.execute(
            f"DELETE FROM detail WHERE s IN (SELECT iri FROM relation WHERE {condition});"
            f"DELETE FROM relation WHERE {condition}"
        )

    def regroup(self, rows: Sequence[str], members: Iterable[tuple[str, str]]) -> None:
        """After `add`, replace the groups. `members` has each relation's IRI and its group's."""
        self._drop_relations('"prov:wasDerivedFrom" IS NULL')
        file = self._drafts / "groups"
        file.write_bytes("".join(f"{row}\n" for row in rows).encode())
        self._add_relations(
            relation_columns(self._layout), file, 4 * max(map(len, rows), default=0)
        )
        self._create("TEMP TABLE member", members, part="VARCHAR", whole="VARCHAR")
        self._db.execute(
            f'UPDATE relation SET "{PART_OF}" = whole FROM member '
            f'WHERE iri = part AND "{PART_OF}" IS DISTINCT FROM whole'
        )

    def add(self, documents: Iterable[bytes]) -> None:
        """Each item is a document's row, then those of its relations."""
        files, longest = [self._drafts / "documents", self._drafts / "relations"], 0
        with files[0].open("wb") as firsts, files[1].open("wb") as others:
            for rows in documents:
                cut = rows.index(b"\n") + 1
                firsts.write(rows[:cut])
                others.write(rows[cut:])
                longest = max(longest, len(rows))
        spellings = (
            f"SELECT id, {quoted(f'{prefix}:')} || iri[{len(iri) + 1}:] "
            f"FROM term WHERE starts_with(iri, {quoted(iri)})"
            for prefix, iri in self._prefixes.items()
        )
        self._db.execute(
            "CREATE TEMP TABLE spelling AS SELECT id, '<' || iri || '>' AS turtle FROM term "
            f"UNION ALL {' UNION ALL '.join(spellings)}"
        )
        self._add_documents(document_columns(self._layout), files[0], longest)
        self._add_relations(relation_columns(self._layout), files[1], longest)

    def _add_documents(self, columns: list[Property], file: Path, longest: int) -> None:
        rows = _read(file, columns, longest)
        cells = f"iri[2:-2] AS iri, CAST(last AS INTEGER) AS triples, {_decoded(columns)}"
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS document AS SELECT 0 AS id, {cells} FROM {rows} LIMIT 0;"
            "INSERT INTO document SELECT row_number() OVER ()"
            f" + (SELECT coalesce(max(id), 0) FROM document), {cells} FROM {rows};"
            "INSERT INTO link SELECT 'dct:spatial', document.id, spelling.id, NULL FROM (SELECT"
            f" iri[2:-2] AS iri, unnest(string_split(\"dct:spatial\", ' ')) AS turtle FROM {rows})"
            " JOIN document USING (iri) JOIN spelling USING (turtle)"
        )

    def _add_relations(self, columns: list[Property], file: Path, longest: int) -> None:
        rows = _read(file, columns, longest)
        select = f"SELECT iri[2:-2] AS iri, last AS fact, {_decoded(columns)}"
        own = [p for p in columns if p.kind is Kind.TERM and p.name[0] == ":"]
        order = ", ".join(["a", *(f'"{p.name}"' for p in own if not p.is_link)])
        self._db.execute(
            f"CREATE TABLE IF NOT EXISTS relation AS {select} FROM {rows} LIMIT 0;"
            f"INSERT INTO relation FROM ({select} FROM {rows}) ORDER BY {order}"
        )
        for name in (p.name for p in own if p.is_link):
            self._db.execute(
                f"INSERT INTO detail SELECT {quoted(name)}, iri[2:-2], id FROM (SELECT iri,"
                f" unnest(string_split(\"{name}\", ' ')) AS turtle FROM {rows})"
                " JOIN spelling USING (turtle)"
            )

    def finish(self) -> tuple[int, list[str]]:
        """The number of the documents' triples, and their first and last days."""
        usable = [p for p in self._layout.properties if not self._is_mixed(p)]
        described = msgspec.json.encode(msgspec.structs.replace(self._layout, properties=usable))
        self._create("OR REPLACE TABLE layout", [[described.decode()]], json="VARCHAR")
        self._db.execute("CHECKPOINT graph")
        query = 'SELECT coalesce(sum(triples), 0), min("dct:date"), max("dct:date") FROM document'
        ((triples, *days),) = self._db.execute(query).fetchall()
        return triples, list(filter(None, days))

    def _is_mixed(self, column: Property) -> bool:
        """Whether a column of whole numbers was given anything else, which became -1."""
        query = f'SELECT 1 FROM relation WHERE "{column.name}" < 0 LIMIT 1'
        return column.kind is Kind.INTEGER and bool(self._db.execute(query).fetchall())

    def _create(self, table: str, rows: Iterable[Sequence[object]], **columns: str) -> None:
        """Through a file, as DuckDB takes Python's values slowly."""
        file = self._drafts / "rows.json"
        file.write_bytes(msgspec.json.Encoder().encode_lines(rows))
        cells = (
            f"CAST(json ->> {n} AS {kind}) AS {c}" for n, (c, kind) in enumerate(columns.items())
        )
        self._db.execute(
            f"CREATE {table} AS SELECT {', '.join(cells)} FROM read_ndjson_objects({_only(file)})"
        )


def _label(term: object) -> str | None:
    return (
        f"{term.value}{LANGUAGE_MARK}{term.language or ''}" if isinstance(term, Literal) else None
    )


def _only(file: Path) -> str:
    """DuckDB's readers take a pattern."""
    return quoted(glob.escape(str(file.absolute())))


def _read(file: Path, columns: Iterable[Property], longest: int) -> str:
    names = [*(p.name for p in columns), "iri", "last"]
    types = ", ".join(f"{quoted(name)}: 'VARCHAR'" for name in names)
    size = max(2 * longest, 4_000_000)
    return (
        f"read_csv({_only(file)}, columns = {{{types}}}, delim = '\t', quote = '', escape = '', "
        f"new_line = '\\n', header = false, auto_detect = false, hive_partitioning = false, "
        f"max_line_size = {size}, buffer_size = {size}) r"
    )


def _decoded(columns: Iterable[Property]) -> str:
    cells = {f'"{p.name}"': _DECODED[p.kind] for p in columns if not p.is_link}
    return ", ".join(f"{sql.format(f'r.{name}')} AS {name}" for name, sql in cells.items())
