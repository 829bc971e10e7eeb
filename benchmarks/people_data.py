"""Read the labelled sets on people as documents and seeds."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

from kgx.model import Document
from kgx.profile import Profile
from kgx.read import read
from kgx.resolve.seeds import Seed, labels_of

PROPERTIES = {
    "P569": "birth-date",
    "P570": "death-date",
    "P19": "birth-place",
    "P27": "nationality",
}
FIELDS = ("birth_date", "death_date", "birth_place", "nationality", "occupation")
Labelled = Iterator[tuple[Document, list[Seed]]]


def _seed(document: str, name: str, attribute: str, values: list[str], profile: Profile) -> Seed:
    """A value that the profile cannot read stays as it is, so that it counts as missed."""
    kind = profile.settings.relations[attribute].values or ""
    labels = {label for value in values for label in labels_of(value, kind, profile) or [value]}
    finest = {label for label in labels if not any(o.startswith(f"{label}-") for o in labels)}
    return Seed(document, name, attribute, frozenset(finest))


def birth_dates(folder: Path, profile: Profile) -> Labelled:
    for row in map(json.loads, (folder / "birth-dates.jsonl").read_text("utf-8").splitlines()):
        seed = Seed(row["id"], row["name"], "birth-date", frozenset([row["birth_date"]]))
        yield Document(row["id"], row["text"]), [seed]


def redocred(folder: Path, profile: Profile, with_chains: bool = False) -> Labelled:
    """Each person has a seed for each attribute, empty if it has no label."""
    for number, row in enumerate(json.loads((folder / "redocred-dev.json").read_text("utf-8"))):
        name, entities = f"redocred-{number}", row["vertexSet"]
        values = defaultdict(list)
        for label in row["labels"]:
            values[label["h"], label["r"]] += [mention["name"] for mention in entities[label["t"]]]
        text, spans = _joined(row["sents"])
        chains, persons = [], {}
        for at, entity in ((at, e) for at, e in enumerate(entities) if e[0]["type"] == "PER"):
            ends = (
                (spans[m["sent_id"]][m["pos"][0]], spans[m["sent_id"]][m["pos"][1] - 1])
                for m in entity
            )
            chains.append(tuple(sorted((first[0], last[1]) for first, last in ends)))
            persons[at] = text[slice(*chains[-1][0])]
        seeds = [
            _seed(name, person, attribute, values[at, code], profile)
            for at, person in persons.items()
            for code, attribute in PROPERTIES.items()
        ]
        yield Document(name, text, chains=tuple(chains) * with_chains), seeds


def _joined(sentences: list[list[str]]) -> tuple[str, list[list[tuple[int, int]]]]:
    """Tokens as ordinary text, with the offsets of each."""
    text, spans = "", []
    for words in sentences:
        spans.append(own := [])
        for word in words:
            is_glued = word in (",", ".", ")", ";", ":", "-", "'s") or text[-1:] in ("", "(", "-")
            text += word if is_glued else f" {word}"
            own.append((len(text) - len(word), len(text)))
    return text, spans


def wikibio(folder: Path, profile: Profile) -> Labelled:
    for part in "train", "valid", "test":
        files = [(folder / "wikibio" / f"{part}.{kind}") for kind in ("box", "summary")]
        rows = zip(*(file.read_text("utf-8").splitlines() for file in files), strict=True)
        for number, (box, summary) in enumerate(rows):
            fields = defaultdict(list)
            for key, _, word in (cell.partition(":") for cell in box.split("\t")):
                fields[re.sub(r"_\d+$", "", key)] += [_brackets(word)] * (word != "<none>")
            name, title = f"wikibio-{part}-{number}", " ".join(fields["article_title"])
            seeds = [
                _seed(name, title, field.replace("_", "-"), [" ".join(fields[field])], profile)
                for field in FIELDS
                if fields[field]
            ]
            yield Document(name, _brackets(summary)), seeds


def _brackets(text: str) -> str:
    return text.replace("-lrb-", "(").replace("-rrb-", ")")


def namesakes(folder: Path) -> Iterator[tuple[str, list[Document], dict[str, set[str]]]]:
    """Each name, its documents, and the persons of each. WePS's discards are not scored."""
    files = sorted((folder / "john-smith").glob("*/*"))
    found = [Document(f"{p.parent.name}-{p.name}", p.read_text("latin-1")) for p in files]
    yield "John Smith", found, {d.id: {d.id.partition("-")[0]} for d in found}
    for file in sorted((folder / "weps").glob("*.clust.xml")):
        persons = defaultdict(set)
        for entity in ElementTree.parse(file).getroot().iter("entity"):
            for page in entity:
                persons[f"{int(page.attrib['rank']):03}"].add(entity.attrib["id"])
        name = file.name.partition(".")[0]
        pages = (page for path in sorted(file.with_name(name).iterdir()) for page in read(path))
        yield name.replace("_", " "), [p for p in pages if isinstance(p, Document)], dict(persons)


_BORN = re.compile(
    r"born (?:[^.;()]{0,30}? )?(?:in|at) ([A-Z][a-z]+(?: [A-Z][a-z]+)?)(?=[,.)]| on | in )"
)
_LIFE = re.compile(r"[^.(]{5,50}\([^()]*?\d{4}[^()]*? --? (?:c\. )?([\w ,]*\d{4})\) was an? ")
_ALIVE = re.compile(r"[^.(]{5,50}\([^()]*born [^()]*\d{4}[^()]*\) is an? ")
_WHAT = re.compile(r"[^.]{5,120}? (?:is|was) an? ((?:[\w-]+ ){1,4})")


def by_rule(document: Document, name: str, profile: Profile) -> Iterator[Seed]:
    """Further seeds for training only, from the plainest sentences of a biography."""
    text = document.text
    found = {"birth-place": match[1]} if (match := _BORN.search(text)) else {}
    found |= {"death-date": match[1]} if (match := _LIFE.match(text)) else {}
    found |= {"death-date": ""} if _ALIVE.match(text) else {}
    for attribute, value in found.items():
        yield _seed(document.id, name, attribute, [value] * bool(value), profile)
    for attribute, kind in ("nationality", "nation"), ("occupation", "job"):
        if (match := _WHAT.match(text)) and (labels := labels_of(match[1], kind, profile)):
            yield Seed(document.id, name, attribute, frozenset(labels))


_ASIDE = re.compile(r"(?<=\. )(In \d{4},? )?(?:[Hh]e|[Ss]he) ([a-z][^.()]{10,160}\.)")
_OF_LIFE = re.compile(
    r"born|birth|die|dea(th|d)|kill|murder|passed|native|bapti|buried|raised|grew"
)


def asides(document: Document, name: str) -> Labelled:
    """A biography's other sentences, each as a text of its own: an early date is no birth."""
    for number, match in enumerate(_ASIDE.finditer(document.text)):
        if re.search(r"\d{4}", match[0]) and not _OF_LIFE.search(match[0]):
            own = f"{document.id}-aside-{number}"
            seeds = [Seed(own, name, field.replace("_", "-"), frozenset()) for field in FIELDS[:3]]
            yield Document(own, f"{match[1] or ''}{name} {match[2]}"), seeds
