"""Link a profile to a thesaurus, and keep the result in an SSSOM file."""

from collections import Counter
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import NamedTuple

from kgx.errors import InputError
from kgx.link import dump, endpoint, sssom
from kgx.link.matching import Matcher, Proposal
from kgx.link.names import LATIN, Names
from kgx.link.thesaurus import Thesaurus, namespace, primary
from kgx.profile import DEFAULT_PROFILE, AnyProfile, Profile, as_profile
from kgx.profile.mappings import ACCEPTED, CHAINED, REJECTED, REVIEW, Mapping, is_iri, settled
from kgx.remote.server import public_address


class Linked(NamedTuple):
    """What the file holds after a run."""

    added: int
    """The number of new rows."""
    review: int
    """The number of rows that wait for a decision."""
    coverage: dict[str, tuple[int, int]]
    """For each type, how many concepts have an accepted link, and how many there are."""
    notes: list[str]
    """Rows that have gone out of date, with their lines, and concepts that cannot be linked."""


def link(
    output: str | Path,
    *,
    source: str | Path = endpoint.AGROVOC,
    profile: AnyProfile = DEFAULT_PROFILE,
    accept_new: bool = False,
    timeout: float = 120,
    pause: float = 1,
    on_progress: Callable[[int], object] = lambda rows: None,
) -> Linked:
    """Write links to the SKOS thesaurus at `source`, an RDF file or a SPARQL endpoint.

    The rows already in `output` stay. New ones then wait for review unless `accept_new` is set,
    because someone may have deleted them. `timeout` and `pause` are the seconds allowed for a
    request and left between two; `on_progress` gets the number of rows fetched so far.
    """
    path = Path(output)
    profile = as_profile(profile)
    sssom.existing(path)  # Fail before the slow part.
    languages = _languages(profile)
    if isinstance(source, str) and source.lower().startswith(("http://", "https://")):
        statements = endpoint.statements(source, languages, timeout, pause, on_progress)
        name = f"{public_address(source)} (default graph)"
    else:
        statements, name = dump.statements(Path(source)), str(source)
    thesaurus = Thesaurus(statements, languages)
    if not thesaurus.labels:
        cause = f"no SKOS label in {', '.join(languages)}; give --source a SKOS thesaurus"
        raise InputError(name, cause)
    notes = _unlinkable(thesaurus, name)
    proposals = list(_proposals(profile, thesaurus))
    table = sssom.existing(path)  # Someone may have saved it since.
    added = _unseen([*_successors(table.mappings, profile, thesaurus), *proposals], table.mappings)
    if not table.columns:
        table = sssom.started(profile, added)
    elif not accept_new:
        added = [p._replace(doubt=p.doubt or "new since the last run") for p in added]
    if added or not table.rows:
        sssom.write(path, table, added, profile, thesaurus)
    return _summary(path, len(added), profile, thesaurus, notes)


def _unlinkable(thesaurus: Thesaurus, name: str) -> list[str]:
    """A note on the concepts that have no full IRI. If most have none, an error."""
    concepts = thesaurus.labels.keys() - thesaurus.retired.keys()
    if not (odd := [iri for iri in concepts if not is_iri(iri)]):
        return []
    fault = InputError(
        name,
        f"{len(odd):,} of {len(concepts):,} concepts, such as <{min(odd)}>, have no full IRI "
        "to link to; give the thesaurus its address, as @base or xml:base",
    )
    if 2 * len(odd) > len(concepts):
        raise fault
    return [str(fault)]


def _languages(profile: Profile) -> list[str]:
    tags = {tag for concept in profile.by_slug.values() for _, tag in concept.translations}
    return sorted(set(map(primary, (*tags, LATIN, "en", profile.settings.language.code))))


def _proposals(profile: Profile, thesaurus: Thesaurus) -> Iterator[Proposal]:
    names = Names(thesaurus, profile.manifest.language)
    for kind, dictionary in profile.dictionaries.items():
        causes = profile.settings.types[kind].latin == "cause"
        found = Matcher(dictionary, thesaurus, names, causes=causes).proposals()
        yield from sorted(found, key=lambda p: (p.concept.slug, bool(p.doubt)))


def _successors(rows: list[Mapping], profile: Profile, thesaurus: Thesaurus) -> Iterator[Proposal]:
    for row in rows:
        if row.status == ACCEPTED and (concept := profile.by_slug.get((row.type, row.slug))):
            for target in sorted(thesaurus.current(row.target) - {row.target}):
                reason, doubt = f"replaces {row.target}", "accept it and reject the old row"
                yield Proposal(concept, row.predicate, target, reason, doubt, CHAINED)


def _unseen(proposals: list[Proposal], rows: list[Mapping]) -> list[Proposal]:
    """One proposal for each pair that has no row. No link is derived from a rejected one."""
    seen = {(row.type, row.slug, row.target) for row in rows}
    rejected = {row.target for row in rows if row.status == REJECTED}
    unseen = []
    for proposal in proposals:
        if (pair := (proposal.concept.type, proposal.concept.slug, proposal.target)) not in seen:
            seen.add(pair)
            doubt = "another row rejects this concept" if proposal.target in rejected else ""
            unseen.append(proposal._replace(doubt=proposal.doubt or doubt))
    return unseen


def _stale(
    path: Path, written: list[Mapping], rows: list[Mapping], profile: Profile, target: Thesaurus
) -> Iterator[str]:
    """Accepted rows that no longer hold. Those of another vocabulary get one note for all."""
    known = {*target.labels, *target.parents}.union(*target.parents.values())
    spaces, foreign = set(map(namespace, known)), Counter[str]()
    for row, now in zip(written, rows, strict=True):
        place = f"{path}:{row.line}"
        if row.status != ACCEPTED:
            continue
        if (row.type, row.slug) not in profile.by_slug:
            yield f'{place}: no {row.type} "{row.slug}"; mend or delete the row'
        elif now.status != ACCEPTED:
            yield f"{place}: left out, as its group lost this link; to keep it, clear the comment"
        elif row.target in target.retired:
            yield f"{place}: {row.target} is retired; reject the row"
        elif namespace(row.target) not in spaces:
            foreign[namespace(row.target)] += 1
        elif row.target not in known:
            yield f"{place}: {row.target} is not in the thesaurus; mend or reject the row"
    for space, count in foreign.items():
        yield f"{path}: the thesaurus has nothing in {space} (rows not checked: {count:,})"


def _summary(
    path: Path, added: int, profile: Profile, thesaurus: Thesaurus, notes: list[str]
) -> Linked:
    written = sssom.existing(path).mappings
    rows = list(settled(written, profile.dictionaries))
    notes = [*notes, *_stale(path, written, rows, profile, thesaurus)]
    linked = {(row.type, row.slug) for row in rows if row.status == ACCEPTED}
    coverage = {
        kind: (sum((kind, c.slug) in linked for c in d.concepts.values()), len(d.concepts))
        for kind, d in profile.dictionaries.items()
    }
    return Linked(added, sum(row.status == REVIEW for row in rows), coverage, notes)
