"""Tell a heading from a sentence that happens to name the same things."""

from typing import Final

from kgx.lexicon import shapes as shape
from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.profile.settings import StructureSettings
from kgx.structure.outline import CAPITALS, Heading, Outline

_CONTENT: Final = shape.LOWER + shape.CAPITAL + shape.UPPER
_CAPITALISED: Final = shape.CAPITAL + shape.CAPITAL_LINK + shape.UPPER + shape.UPPER_LINK
# In tokens.
_LONGEST: Final = 40
_LONGEST_UNNAMED: Final = 12
_LATEST_NAME: Final = 6


def first_words(tokens: Tokens) -> list[int]:
    """The first token of each sentence that is not a bullet, a sign or a section number."""
    starts = tokens.sentences
    return [_first_word(tokens, starts[n], starts[n + 1]) for n in range(len(starts) - 1)]


def _first_word(tokens: Tokens, at: int, stop: int) -> int:
    while at < stop and tokens.shapes[at] in shape.NOT_LETTERS:
        at += 1
    # Symbol fonts leave a lone small letter where a bullet was.
    if stop - at > 1 and tokens.shapes[at] == shape.LOWER and tokens.shapes[at + 1] in _CAPITALISED:
        return at + (len(tokens.quote(at, at + 1)) == 1)
    return at


def is_title(tokens: Tokens, lead: int, stop: int) -> bool:
    """Whether some words are short, start with a capital and do not end in a full stop."""
    if not 0 < stop - lead <= _LONGEST_UNNAMED:
        return False
    return tokens.shapes[lead] not in shape.SMALL and tokens.shapes[stop - 1] != shape.STOP


def read_heading(
    outline: Outline, sentence: int, lead: int, settings: StructureSettings
) -> Heading | None:
    """The heading with names that a sentence is or starts with. `lead` is its first word."""
    tokens, mark = outline.tokens, outline.layout.get(sentence)
    shapes, layout = tokens.shapes, mark.kind if mark else ""
    first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
    if tokens.gaps[first] not in shape.NEW_LINE or layout == "row":
        return None
    if (
        layout != "heading"
        and shapes[lead] in shape.SMALL
        and shape.BULLET not in shapes[first:lead]
    ):
        return None
    subject_type, topic_types = settings.subjects or "", settings.topics
    mentions = outline.mentions.get(sentence, [])
    found = [m for m in mentions if m.type == subject_type or m.type in topic_types]
    if not found or (layout != "heading" and found[0].first - lead > _LATEST_NAME):
        return None
    end = _title_end(tokens, found, lead, stop)
    names = [name for name in found if name.stop <= end]
    if not names:
        return None
    spare = _spare_words(tokens, names, lead, end)
    opens = names[0].first == lead and shapes[lead] not in shape.SMALL
    is_subject = names[0].type == subject_type
    if layout == "caption":
        fits = opens and not spare
    elif layout == "heading":
        fits = spare <= (3 if is_subject else 8)
    elif shapes[end - 1] == shape.STOP or (shapes[lead] == shape.CAPITAL_LINK and spare):
        fits = False
    else:
        fits = spare <= ((2 if opens else 1) if is_subject else (3 if opens else 1))
    if not fits or end - lead > _LONGEST:
        if layout == "caption" or not opens or (is_subject and shapes[lead] != shape.UPPER):
            return None
        names = names[:1]
        end = names[0].stop
    level = mark.level if mark else CAPITALS * (shapes[lead] == shape.UPPER)
    subjects = tuple(name for name in names if name.type == subject_type)
    topics = tuple(name for name in names if name.type != subject_type)
    return Heading(subjects, topics, end + 1 < stop, level)


def _title_end(tokens: Tokens, names: list[Mention], lead: int, stop: int) -> int:
    """A title ends with a first line that is one name, or at a colon unless only names follow."""
    name = names[0]
    if name.first == lead and name.stop < stop and tokens.gaps[name.stop] in shape.NEW_LINE:
        return name.stop
    colon = tokens.shapes.find(shape.COLON, lead, stop)
    if colon < 0:
        return stop
    after = [name for name in names if name.first > colon]
    lists = after and after[0].first == colon + 1 and not _spare_words(tokens, after, colon, stop)
    return stop if lists and tokens.shapes[stop - 1] != shape.STOP else colon


def _spare_words(tokens: Tokens, names: list[Mention], lead: int, end: int) -> int:
    """The words of a title that are not names, links or in brackets."""
    between, at = [], lead
    for name in names:
        between.append(tokens.shapes[at : name.first])
        at = name.stop
    between.append(tokens.shapes[at:end])
    spare, in_brackets = 0, False
    for form in "".join(between):
        if form in shape.OPENING + shape.CLOSING:
            in_brackets = form == shape.OPENING
        elif form in _CONTENT and not in_brackets:
            spare += 1
    return spare
