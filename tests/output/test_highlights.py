from hypothesis import given, settings
from hypothesis import strategies as st

from kgx.output.highlights import Highlight, pieces

TEXT = "abcdefghij"
OFFSETS = st.integers(0, len(TEXT))
HIGHLIGHTS = st.builds(Highlight, OFFSETS, OFFSETS, st.sampled_from("xy"))


@settings(derandomize=True, database=None)
@given(st.lists(HIGHLIGHTS), st.lists(OFFSETS))
def test_each_character_is_under_the_highlights_that_cover_it(highlights, cuts):
    found = list(pieces(TEXT, highlights, cuts))
    assert "".join(piece for _, piece, _ in found) == TEXT
    assert set(cuts) <= {len(TEXT), *(start for start, _, _ in found)}
    for start, piece, over in found:
        for at in range(start, start + len(piece)):
            assert sorted(over) == sorted({h for h in highlights if h.start <= at < h.end})
