import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgx import InputError
from kgx.review.labels import read_labels

REPORT = {"crop": ["blé"], "agent": ["limace"]}
FIRST = {"id": "first", "reports": []}
QUICK = settings(derandomize=True, deadline=None, max_examples=100, database=None)


@pytest.fixture(scope="module")
def labels(tmp_path_factory, profile):
    path = tmp_path_factory.mktemp("labels") / "labels"

    def read(*lines):
        written = (line if isinstance(line, str) else json.dumps(line) for line in lines)
        path.write_text("\n".join(written), encoding="utf-8")
        return read_labels(path, profile.settings)[0]

    return read


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "write one object a line"),
        (FIRST, "labelled twice"),
        ({"reports": []}, "`id`"),
        ({"id": "a", "text": "Blé"}, "nothing is labelled"),
        ({"id": "a", "date": "25.03.2010"}, "YYYY-MM-DD"),
        ({"id": "a", "reports": [{"crop": ["blé"]}]}, "crop and agent"),
        ({"id": "a", "reports": [REPORT | {"agent": []}]}, "a list of names"),
        ({"id": "a", "reports": [REPORT | {"kind": "pests"}]}, 'did you mean "pest"'),
        ({"id": "a", "reports": [REPORT | {"status": "presnt"}]}, 'did you mean "present"'),
        ({"id": "a", "mentions": [{"type": "crop"}]}, 'no "label"'),
        ({"id": "a", "relations": [{"type": "crop-pests", "roles": {}}]}, '"crop-pest"?'),
        ({"id": "a", "relations": [{"type": "crop-pest", "roles": {}}]}, 'no "crop"'),
    ],
)
def test_a_bad_json_line(labels, line, cause):
    with pytest.raises(InputError) as fault:
        labels(FIRST, "", line)
    assert fault.value.line == 3
    assert cause in fault.value.cause


@pytest.mark.parametrize("line", ["a,p,blé", "a:p:b:$:blé:", "a:d:$:31.02.2010:"])
def test_a_bad_xent_line(labels, line):
    with pytest.raises(InputError, match=r"labels:2: .*; write "):
        labels("a:p:$:blé:", line)


def test_an_empty_file(labels):
    with pytest.raises(InputError, match="no labels"):
        labels(" ")


@QUICK
@given(st.lists(st.text("abé '-1", min_size=1).map(str.strip).filter(bool), min_size=2, max_size=4))
def test_both_formats_keep_names_as_written(labels, names):
    crop, *agents = names
    from_xent = labels(*(f"a:p:b:$$:{crop}:{agent}:1" for agent in agents))
    from_json = labels({"id": "a", "reports": [{"crop": crop, "agent": [a]} for a in agents]})
    for sheets in from_xent, from_json:
        assert [f[:2] for f in sheets["a"].facts] == [
            ("crop-pest", ((crop,), (a,))) for a in agents
        ]


KEYS = ["id", "type", "roles", "label", "crop", "agent", "kind", "status", "attributes"]
VALUES = st.recursive(
    st.sampled_from([None, 1, "", "crop", "crop-pest", "pest", "present"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=6,
)
FIELDS = st.sampled_from(["date", "regions", "issue", "mentions", "relations", "reports"])
CELLS = st.lists(
    st.sampled_from(["a", "p", "b", "n", "d", "$", "$$", "", "1.2.3", "²"]), max_size=8
)


@QUICK
@given(CELLS.map(":".join) | st.dictionaries(FIELDS, VALUES).map(lambda f: f | {"id": "a"}))
def test_any_line_is_read_or_refused_with_a_remedy(labels, line):
    try:
        assert len(labels(line)) == 1
    except InputError as fault:
        assert ";" in fault.cause
