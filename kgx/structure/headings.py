"""Tell a heading from a sentence that happens to name the same things."""

import re
from collections.abc import Sequence
from itertools import pairwise

from msgspec import Struct

from kgx.lexicon import tokens as shape
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention

_NEW_LINE = shape.LINE + shape.PARAGRAPH
_CONTENT = shape.LOWER + shape.CAPITAL + shape.UPPER
_SMALL = shape.LOWER + shape.LINK
_CAPITALISED = shape.CAPITAL + shape.CAPITAL_LINK + shape.UPPER + shape.UPPER_LINK
_IN_BRACKETS = re.compile(r"\([^)]*")
_LONGEST = 40


class Heading(Struct):
    subjects: tuple[Mention, ...]
    topics: tuple[Mention, ...]
    run_in: bool
    """Whether the text goes on in the heading's own line."""


def first_words(tokens: Tokens) -> list[int]:
    """The first token of each sentence that is not a bullet, a sign or a section number."""
    shapes = tokens.shapes
    return [
        first if shapes[first] in _CAPITALISED else _first_word(tokens, first, stop)
        for first, stop in pairwise(tokens.sentences)
    ]


def _first_word(tokens: Tokens, first: int, stop: int) -> int:
    at = stop - len(tokens.shapes[first:stop].lstrip(shape.NOT_LETTERS))
    # Symbol fonts leave a lone small letter where a bullet was.
    if stop - at > 1 and tokens.shapes[at] == shape.LOWER and tokens.shapes[at + 1] in _CAPITALISED:
        return at + (len(tokens.quote(at, at + 1)) == 1)
    return at


def read_heading(
    tokens: Tokens,
    sentence: int,
    lead: int,
    subjects: Sequence[Mention],
    topics: Sequence[Mention],
    layout: str | None,
) -> Heading | None:
    """The heading that a sentence is or starts with.

    `lead` is the sentence's first word, and `layout` the kind of its mark.
    """
    first, stop = tokens.sentences[sentence : sentence + 2]
    if tokens.gaps[first] not in _NEW_LINE or layout == "row":
        return None
    marked = layout == "heading"
    listed = shape.BULLET in tokens.shapes[first:lead]
    if lead == stop or not (marked or listed or tokens.shapes[lead] not in _SMALL):
        return None
    names = sorted([*subjects, *topics], key=lambda mention: mention.first)
    end = _title_end(tokens, names, lead, stop)
    names = [name for name in names if name.stop <= end]
    if not names or not (marked or end - lead <= _LONGEST or names[0].first == lead):
        return None
    spare = _spare_words(tokens, names, lead, end)
    opens = names[0].first == lead and tokens.shapes[lead] not in _SMALL
    is_subject = names[0] in subjects
    if layout == "caption":
        is_title = opens and not spare
    elif marked:
        is_title = spare <= (3 if is_subject else 8)
    elif shape.STOP in tokens.shapes[max(end - 1, names[-1].stop) : end]:
        is_title = False
    else:
        is_title = spare <= ((2 if opens else 1) if is_subject else (3 if opens else 1))
    if not is_title or end - lead > _LONGEST:
        if layout == "caption" or not opens or (is_subject and tokens.shapes[lead] != shape.UPPER):
            return None
        names = names[:1]
        end = names[0].stop
    return Heading(
        tuple(name for name in names if name in subjects),
        tuple(name for name in names if name in topics),
        run_in=end + 1 < stop,
    )


def _title_end(tokens: Tokens, names: Sequence[Mention], lead: int, stop: int) -> int:
    """A title ends at a colon, or with a first line that is one name and nothing else."""
    name = names[0]
    if name.first == lead and name.stop < stop and tokens.gaps[name.stop] in _NEW_LINE:
        return name.stop
    colon = tokens.shapes.find(shape.COLON, lead, stop)
    return stop if colon < 0 else colon


def _spare_words(tokens: Tokens, names: Sequence[Mention], lead: int, end: int) -> int:
    """The words of a title that are not names, links or in brackets."""
    shapes, at = "", lead
    for name in names:
        shapes += tokens.shapes[at : name.first]
        at = name.stop
    shapes += tokens.shapes[at:end]
    if shape.OPENING in shapes:
        shapes = _IN_BRACKETS.sub("", shapes)
    return sum(map(shapes.count, _CONTENT))
