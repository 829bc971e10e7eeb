"""Sort sentences by their first words and layout: titles, headings, background, or to avoid."""

from typing import Final, final

from kgx.lexicon import shapes as shape
from kgx.lexicon.automaton import Match
from kgx.profile import Profile
from kgx.structure.header import TOP
from kgx.structure.headings import first_words, is_title, read_heading
from kgx.structure.outline import CAPITALS, Heading, Outline

_LONGEST_PARAGRAPH: Final = 8
"""In sentences. Some texts have no blank lines."""
_FIRST_SENTENCES: Final = 3
"""A note that starts within so many sentences is the whole document."""
_SUMMARY: Final = 0.25
"""The share of a document in which a note is only announced."""
_SPANS: Final = ("background", "note", "skip-paragraph", "skip-section", "skip-rest")
_NO_HEADING: Final = (*_SPANS, "skip-sentence")


def read_passages(outline: Outline, profile: Profile) -> None:
    tokens, settings = outline.tokens, profile.settings.structure
    leads = first_words(tokens)
    openings: dict[int, Match] = {}
    if pattern := profile.lexicon.patterns.get(settings.openings or ""):
        starts = [lead for lead in leads if lead < tokens.count]
        found = pattern.matches_at(tokens, starts, tokens.sentences)
        openings = {tokens.sentence_of(match.origin): match for match in found}
    named = outline.mentions
    span: _Span | None = None
    for sentence, lead in enumerate(leads):
        match, mark = openings.get(sentence), outline.layout.get(sentence)
        if not (match or mark or span or sentence in named or tokens.shapes[lead] == shape.UPPER):
            continue
        opening = (match and match.value) or ""
        if opening == "title" or (mark and mark.kind == "margin"):
            outline.avoided.add(sentence)
            if lead < TOP or mark:
                mentions = outline.mentions.get(sentence, [])
                outline.title += [m for m in mentions if m.type == settings.subjects]
            continue
        heading = None
        if sentence in named and opening not in _NO_HEADING:
            heading = read_heading(outline, sentence, lead, settings)
        if not heading and (match or mark or tokens.shapes[lead] == shape.UPPER):
            heading = _unnamed_heading(outline, sentence, lead, match)
        if span and span.ends_at(outline, sentence, heading):
            span = None
        if opening == "note" and sentence < _FIRST_SENTENCES and not outline.header.date:
            outline.background.update(range(len(leads)))
            heading = read_heading(outline, sentence, lead, settings)
        elif opening == "note" and lead < tokens.count * _SUMMARY:
            opening = "skip-sentence"  # The summary announces it.
        elif opening in _SPANS and (not span or span.opening == "background"):
            span = _Span(opening, sentence, titled=bool(heading and not heading.run_in))
        if opening == "skip-sentence" or (span and span.opening != "background"):
            outline.avoided.add(sentence)
            continue
        if span:
            outline.background.add(sentence)
        if heading:
            outline.headings[sentence] = heading


def _unnamed_heading(
    outline: Outline, sentence: int, lead: int, match: Match | None
) -> Heading | None:
    """A heading that names no subject or topic: known by its words, or only by its looks."""
    tokens, mark = outline.tokens, outline.layout.get(sentence)
    first, stop = tokens.sentences[sentence], tokens.sentences[sentence + 1]
    if tokens.gaps[first] not in shape.NEW_LINE:
        return None
    level = mark.level if mark else 0
    if not match or not match.value:
        if (
            not mark
            and is_title(tokens, lead, stop)
            and shape.LOWER not in tokens.shapes[lead:stop]
        ):
            level = CAPITALS
        return Heading(level=level) if level and stop > lead else None
    colon = tokens.shapes.find(shape.COLON, match.stop - 1, stop)
    if colon < 0 or colon + 1 == stop:
        exact = match.value not in ("heading", "general") or match.stop + 1 >= stop
        if level or (exact and is_title(tokens, lead, stop)):
            return Heading(level=level, opening=match.value)
    elif colon <= match.stop + (match.value == "subheading") * 4:
        return Heading(run_in=True, level=level, opening=match.value)
    return None


@final
class _Span:
    """A passage that its first words opened. Without a title, it is one paragraph at most."""

    def __init__(self, opening: str, start: int, titled: bool) -> None:
        self.opening = opening if titled or opening != "skip-section" else "skip-paragraph"
        self._start, self._titled = start, titled

    def ends_at(self, outline: Outline, sentence: int, heading: Heading | None) -> bool:
        if self.opening == "skip-rest":
            return False
        if self.opening == "note":
            if not heading or heading.run_in:
                return False
            if heading.topics:  # The document's own topics go on, in their own style.
                return not self._titled and 0 < heading.level < CAPITALS
            return bool(heading.subjects)
        if self.opening == "skip-section":
            if not heading or (heading.run_in and not heading.subjects):
                return False
            return bool(heading.subjects or heading.topics) or heading.opening == "heading"
        if self._titled and sentence == self._start + 1 and heading and heading.run_in:
            return False
        if heading or sentence - self._start > _LONGEST_PARAGRAPH:
            return True
        return outline.starts_paragraph(sentence) and sentence > self._start + self._titled
