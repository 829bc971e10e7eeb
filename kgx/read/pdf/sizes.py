"""Sizes measured on a scan differ from line to line; the layout needs those of one font equal."""

from collections import Counter

from kgx.read.pdf.shapes import Page

_ERROR = 0.1


def settle(pages: list[Page]) -> None:
    """Give each measured span the most used size that it is near."""
    spans = [span for page in pages if page.measured for span in page.spans]
    counts: Counter[float] = Counter()
    for span in spans:
        span.size = round(span.size * 4) / 4 if span.size < 50 else round(span.size, -1)
        counts[span.size] += len(span.text)

    def near(size: float, share: float) -> list[float]:
        return [other for other in counts if abs(other - size) <= share * size]

    support = {size: sum(counts[other] for other in near(size, _ERROR / 3)) for size in counts}
    settled: dict[float, float] = {}
    for size in sorted(counts, key=lambda size: (-support[size], -counts[size])):
        if size not in settled:
            for other in near(size, _ERROR):
                settled.setdefault(other, size)
    for span in spans:
        span.size = settled[span.size]
