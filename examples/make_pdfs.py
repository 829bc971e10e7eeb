"""Typeset each pdf-sources/NAME.src as bulletins/NAME.pdf.

A source has one paragraph a line. A line may start with a mark from STYLES and a space.
A line holding only "|" starts the next column.
"""

from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from fpdf import FPDF

HERE = Path(__file__).parent
CREATED = datetime(2024, 1, 1, tzinfo=UTC)  # Fixed, so that every run writes the same bytes.
MARGIN = 18  # Lengths are in millimetres.
GUTTER = 10


class Style(NamedTuple):
    emphasis: str
    points: int
    space_before: float


BODY = Style("", 10, 1)
STYLES = {
    "!": Style("B", 20, 0),  # title
    ">": Style("", 11, 1),  # masthead
    "#": Style("B", 15, 5),
    "##": Style("B", 12, 3),
    "###": Style("B", 10, 2),
    "_": Style("I", 8, 4),  # closing note
}


def write(pdf: FPDF, lines: list[str], left: float, width: float) -> None:
    """Set lines one under the other, from the current height."""
    for line in lines:
        mark, _, rest = line.partition(" ")
        style, text = (STYLES[mark], rest) if mark in STYLES else (BODY, line)
        pdf.set_font("Helvetica", style.emphasis, style.points)
        pdf.set_xy(left, pdf.get_y() + style.space_before)
        for sign in ":;%":  # French never starts a line with these.
            text = text.replace(f" {sign}", f"\N{NO-BREAK SPACE}{sign}")
        pdf.multi_cell(width, style.points * 0.47, text, align="L")


def typeset(source: str) -> bytes:
    """Return the PDF of one source: a full-width masthead above its columns."""
    pdf = FPDF()
    pdf.core_fonts_encoding = "cp1252"  # Latin-1 has no œ, ’ or –.
    pdf.set_creation_date(CREATED)
    pdf.set_compression(False)  # Compressed bytes vary with the zlib build.
    pdf.set_margin(MARGIN)
    pdf.add_page()

    lines = source.splitlines()
    masthead = [line for line in lines if line.startswith(("! ", "> "))]
    write(pdf, masthead, MARGIN, pdf.epw)
    top = pdf.get_y() + 3
    pdf.line(MARGIN, top, MARGIN + pdf.epw, top)

    columns = "\n".join(lines[len(masthead) :]).split("\n|\n")
    width = (pdf.epw + GUTTER) / len(columns) - GUTTER
    for index, column in enumerate(columns):
        pdf.set_y(top)
        write(pdf, column.splitlines(), MARGIN + index * (width + GUTTER), width)
    return bytes(pdf.output())


def main() -> None:
    for source in sorted((HERE / "pdf-sources").glob("*.src")):
        target = HERE / "bulletins" / f"{source.stem}.pdf"
        target.write_bytes(typeset(source.read_text(encoding="utf-8")))
        print(target)


if __name__ == "__main__":
    main()
