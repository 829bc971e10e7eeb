"""Rank, over a corpus, the terms that the dictionaries seem to lack."""

from collections import Counter, defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from kgx import batch
from kgx.batch.inputs import Inputs, OnError, find_inputs, sifted
from kgx.curate.sightings import Sighting
from kgx.curate.spotting import Spotter
from kgx.lexicon.dictionary import Key
from kgx.profile import DEFAULT_PROFILE, AnyProfile, as_profile

_TELLING_SHARE = {"heading": 0.4, "complement": 0.15}
"""Of the documents that hold a term, the share in which it must stand as a name does. Once
is not enough for a term that is in several."""
_STATED = ("synonym", "cause")
"""The reasons that a text gives in so many words. They outrank those that are guessed."""


class Suggestion(NamedTuple):
    term: str
    documents: int
    type: str
    """The likeliest, or empty if nothing tells."""
    reason: str
    """synonym, cause, heading, latin, complement or spelling."""
    near: str
    """The label of the entry that the text ties it to, or that it extends or resembles."""
    example: str


def suggest(
    inputs: Inputs,
    *,
    profile: AnyProfile = DEFAULT_PROFILE,
    min_documents: int = 1,
    jobs: int = 1,
    on_error: OnError | None = None,
) -> list[Suggestion]:
    """Likely missing terms, most widespread first. A bad input is raised, or goes to `on_error`."""
    paths, loaded = find_inputs(inputs)[0], as_profile(profile)
    key = loaded.manifest.language.key
    documents: Counter[tuple[Key, str]] = Counter()
    telling: dict[tuple[Key, str], list[Sighting]] = defaultdict(list)
    for result in sifted(batch.run(paths, loaded, Spotter, jobs), on_error):
        documents.update({(key(seen.term), seen.reason) for seen in result})
        for term, seen in {(key(s.term), s.reason): s for s in result if s.telling}.items():
            telling[term].append(seen)
    best: dict[Key, Suggestion] = {}
    for (name, reason), sightings in telling.items():
        count, share = documents[name, reason], _TELLING_SHARE.get(reason)
        needed = max(count * share, min(count, 2)) if share else 1
        if count >= min_documents and len(sightings) >= needed:
            found = _summary(sightings, count)
            best[name] = max(best.get(name, found), found, key=_weight)
    return sorted(
        best.values(), key=lambda found: (-found.documents, found.reason not in _STATED, found.term)
    )


def _weight(found: Suggestion) -> tuple[bool, int]:
    return found.reason in _STATED, found.documents


def _summary(sightings: list[Sighting], documents: int) -> Suggestion:
    def usual(values: Iterable[str]) -> str:
        return next((value for value, _ in Counter(values).most_common() if value), "")

    first = sightings[0]
    cased = first.reason in ("latin", *_STATED)
    term = usual(s.term if cased else s.term.lower() for s in sightings)
    kind, near = usual(s.type for s in sightings), usual(s.near for s in sightings)
    return Suggestion(term, documents, kind, first.reason, near, first.example)
