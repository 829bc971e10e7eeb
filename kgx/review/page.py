"""An explanation as one HTML page, with no script and nothing to fetch."""

from collections.abc import Iterable, Iterator
from html import escape
from itertools import chain
from pathlib import Path

from kgx.errors import UsageError
from kgx.files import Output, exists, writing
from kgx.output.highlights import Highlight, pieces
from kgx.output.tables import printable
from kgx.review.explanation import Explanation, describe

_POLICY = "default-src 'none'; style-src 'unsafe-inline'"
_STYLE = """
body { margin: 0; font: 15px/1.5 system-ui, sans-serif; color: #1c1c1c; background: #fff;
  display: grid; grid-template-columns: minmax(0, 2fr) minmax(0, 3fr); height: 100vh }
aside, main { overflow: auto; padding: 1em 1.5em; overflow-wrap: anywhere }
aside { background: #f6f6f3; border-right: 1px solid #ccc }
h1 { font-size: 1.2em; margin: 0 } h2 { font-size: 1.05em; border-bottom: 1px solid #ccc }
h3 { font-size: 1em; margin: 1em 0 0 } p { margin: .15em 0 } small { color: #555 }
a { color: #14508c; text-decoration: none } a:hover { text-decoration: underline }
blockquote { margin: .3em 0; padding-left: .7em; border-left: 3px solid #d9a400 }
.key { padding-bottom: .6em; margin-bottom: 1em; border-bottom: 1px solid #ccc }
.key span { padding: 0 .3em; white-space: nowrap } .text { white-space: pre-wrap }
.text span { scroll-margin-top: 30vh } :target { outline: 2px solid #14508c }
.evidence { border-bottom: 2px solid #d9a400 } .avoided { color: #707070; font-style: italic }
.dropped { text-decoration: line-through #b00020 } .heading { font-weight: 700 }
@media (max-width: 50em), print { body { display: block; height: auto } }
"""
_GOLDEN_ANGLE = 137
"""In degrees of hue. Steps of it keep any number of colours apart."""


class _Markup(str):
    """Only `_tag` makes it. Any other string is escaped on its way into the page."""


def _tag(name: str, *content: str, **attributes: str) -> _Markup:
    written = "".join(
        f' {key.rstrip("_")}="{escape(printable(value))}"'
        for key, value in attributes.items()
        if value
    )
    inner = "".join(c if isinstance(c, _Markup) else escape(_legible(c)) for c in content)
    return _Markup(f"<{name}{written}>{inner}</{name}>")


def _legible(text: str) -> str:
    return "\n".join(map(printable, text.split("\n")))


def write_page(explanation: Explanation, output: Output) -> None:
    source = explanation.document.source
    replaces = isinstance(output, str | Path) and exists(output) and exists(source)
    if replaces and Path(source).samefile(str(output)):
        raise UsageError(f"{output} is the document itself; write the page to another file")
    with writing(output) as stream:
        stream.write(as_page(explanation).encode(errors="replace"))


def as_page(explanation: Explanation) -> str:
    types = list(explanation.profile.settings.types)
    structure = explanation.profile.settings.structure
    prominent = structure.subjects, *structure.topics
    colours = "".join(
        f".type-{name} {{ background: hsl({(110 + n * _GOLDEN_ANGLE) % 360} 75% "
        f"{80 if name in prominent else 92}%) }}\n"
        for n, name in enumerate(types)
    )
    styles = {name: f"type-{name}" for name in types}
    states = ((state, state) for state in ("heading", "evidence", "dropped", "avoided"))
    key = (_tag("span", name, class_=style) for name, style in (*styles.items(), *states))
    main = _tag(
        "main",
        _tag("p", *(part for item in key for part in (item, " ")), class_="key"),
        _tag("div", *_highlighted(explanation), class_="text", lang=_language(explanation)),
    )
    return (
        '<!DOCTYPE html>\n<html lang="en"><head><meta charset="utf-8">\n'
        f'<meta http-equiv="Content-Security-Policy" content="{_POLICY}">\n'
        '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
        f"{_tag('title', explanation.document.id)}\n<style>{_STYLE}{colours}</style></head>\n"
        f"{_tag('body', _tag('aside', *_reasons(explanation)), main)}</html>\n"
    )


def _language(explanation: Explanation) -> str:
    return explanation.profile.settings.language.code


def _link(words: str, offset: int) -> _Markup:
    return _tag("a", words, href=f"#at-{offset}")


def _fields(fields: Iterable[tuple[str, str]]) -> Iterator[_Markup]:
    return (_tag("p", _tag("small", f"{name} "), value or "(none found)") for name, value in fields)


def _reasons(explanation: Explanation) -> Iterator[_Markup]:
    yield _tag("h1", explanation.document.id)
    yield from _fields(explanation.header().items())
    yield _tag("h2", "Sections")
    for depth, title, start in explanation.tree():
        yield _tag("p", _link(title, start), style=f"margin-left: {1.5 * depth}em")
    yield _tag("h2", f"Found ({len(explanation.relations)})")
    for relation in explanation.relations:
        yield _tag("h3", explanation.title(relation), " ", _tag("small", relation.type))
        yield from _fields(explanation.particulars(relation).items())
        for evidence in relation.evidence:
            why = f"rule {evidence.rule}" + (f', cue "{evidence.cue}"' if evidence.cue else "")
            quote = _tag("p", _link(evidence.quote, evidence.start))
            yield _tag("blockquote", quote, _tag("small", why))
    yield _tag("h2", f"Dropped ({len(explanation.drops)})")
    for mention, reason in explanation.drops:
        yield _tag("p", _link(mention.label, mention.start), " ", _tag("small", reason))


def _highlights(explanation: Explanation) -> Iterator[Highlight]:
    outline, tokens = explanation.outline, explanation.outline.tokens
    headings = (sentence for sentence, heading in outline.headings.items() if not heading.run_in)
    for style, sentences in ("avoided", outline.avoided), ("heading", headings):
        for sentence in sentences:
            yield Highlight(*tokens.span(*tokens.sentences[sentence : sentence + 2]), style)
    for mention in chain.from_iterable(outline.mentions.values()):
        note = f"{mention.type}: {describe(mention)}"
        yield Highlight(mention.start, mention.end, f"type-{mention.type}", note)
    for mention, reason in explanation.drops:
        yield Highlight(mention.start, mention.end, "dropped", f"dropped: {reason}")
    for relation in explanation.relations:
        for evidence in relation.evidence:
            note = f"evidence for {explanation.title(relation)}"
            yield Highlight(evidence.start, evidence.end, "evidence", note)


def _highlighted(explanation: Explanation) -> Iterator[str]:
    sections = (branch.start for branch in explanation.tree())
    for start, piece, over in pieces(explanation.document.text, _highlights(explanation), sections):
        styles = " ".join(dict.fromkeys(highlight.style for highlight in over))
        notes = " | ".join(highlight.note for highlight in over if highlight.note)
        yield _tag("span", piece, id=f"at-{start}", class_=styles, title=notes)
