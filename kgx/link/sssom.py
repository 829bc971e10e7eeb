"""Add proposals to an SSSOM file. The rows that it holds are decisions, and stay as they are."""

import csv
import io
from collections.abc import Iterable
from pathlib import Path

from kgx.errors import InputError, ProfileError
from kgx.files import replacing
from kgx.link.matching import Proposal
from kgx.link.thesaurus import Thesaurus, namespace
from kgx.output.tables import inert
from kgx.profile import Profile
from kgx.profile.mappings import ACCEPTED, REVIEW, MappingSet, read_mappings
from kgx.rdf.terms import HOME, Terms

_AGROVOC = "http://aims.fao.org/aos/agrovoc/"
_CREDIT = "#comment: The object labels are from AGROVOC by FAO (CC BY 4.0)."
_COLUMNS = (
    *("subject_id", "subject_label", "predicate_id", "object_id", "object_label"),
    *("status", "predicate_modifier", "mapping_justification", "comment"),
)


def existing(path: Path) -> MappingSet:
    """What the file holds, if anything. A faulty one is refused, so that it is not replaced."""
    faults: list[InputError] = []
    found = read_mappings(path, faults) if path.is_file() and path.stat().st_size else MappingSet()
    if faults:
        raise ProfileError(faults)
    return found


def started(profile: Profile, proposals: list[Proposal]) -> MappingSet:
    """An empty table, with the prefixes that the proposals need."""
    home = Terms(profile.settings).namespace
    prefixes = {kind: f"{home}/{kind}/" for kind in profile.dictionaries}
    spaces = {namespace(p.target) for p in proposals}
    for number, space in enumerate(sorted(spaces), 1):
        prefixes["AGROVOC" if space == _AGROVOC else f"TARGET{number}"] = space
    metadata = [
        "#curie_map:",
        *(f"#  {prefix}: {iri}" for prefix, iri in sorted({**prefixes, "KGX": HOME}.items())),
        f"#mapping_set_id: {home}/mappings/thesaurus",
        "#license: https://w3id.org/sssom/license/unspecified",
        "#mapping_tool: kgx",
        *([_CREDIT] if _AGROVOC in spaces else []),
        "#extension_definitions:",
        "#  - slot_name: status",
        "#    property: KGX:mapping-status",
    ]
    return MappingSet(metadata, prefixes, list(_COLUMNS))


def write(
    path: Path, table: MappingSet, added: Iterable[Proposal], profile: Profile, target: Thesaurus
) -> None:
    terms, language = Terms(profile.settings), profile.settings.language.code
    # A new column goes beyond any note that stands to the right of the table.
    width = max(map(len, [table.columns, *table.rows]))
    columns = table.columns + [""] * (width - len(table.columns))
    columns += [] if "status" in columns else ["status"]
    rows = [row + [""] * (len(columns) - len(row)) for row in table.rows]
    for proposal in added:
        concept = proposal.concept
        cells = (
            _short(terms.concept(concept.type, concept.slug)[1:-1], table.prefixes),
            inert(concept.label),
            proposal.predicate,
            _short(proposal.target, table.prefixes),
            inert(target.label(proposal.target, language)),
            REVIEW if proposal.doubt else ACCEPTED,
            "",
            proposal.justification,
            inert("; ".join(filter(None, (proposal.reason, proposal.doubt)))),
        )
        row = dict(zip(_COLUMNS, cells, strict=True))
        rows.append([row.get(column, "") for column in columns])
    text = io.StringIO()
    text.writelines(f"{line}\n" for line in table.metadata)
    csv.writer(text, delimiter="\t", lineterminator="\n").writerows([columns, *rows])
    with replacing(path) as stream:
        stream.write(text.getvalue().encode())


def _short(iri: str, prefixes: dict[str, str]) -> str:
    curies = (f"{p}:{iri[len(s) :]}" for p, s in prefixes.items() if iri.startswith(s) and iri != s)
    return min(curies, key=len, default=iri)
