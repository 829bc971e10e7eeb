import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kgx.errors import KgxError, ProfileError
from kgx.lexicon.dictionary import Dictionary
from kgx.lexicon.grammar import read_grammar
from kgx.lexicon.language import Language
from kgx.lexicon.lexicon import Lexicon
from kgx.model import Concept, Document

seeded = settings(derandomize=True, deadline=None, max_examples=200, database=None)

CROPS = {"crop": Dictionary("crop", [Concept("crop", "blé dur", "ble-dur", ("durum",))])}


@pytest.fixture(scope="module")
def find(tmp_path_factory):
    """The mentions of the pattern `x`."""
    path = tmp_path_factory.mktemp("grammar") / "g.txt"

    def find(source, text=""):
        path.write_bytes(source if isinstance(source, bytes) else source.encode())
        grammar = read_grammar([path], CROPS)
        phrases = {"x": "x"} if "x" in grammar else {}
        lexicon = Lexicon(Language("fr", (("s", ""),)), CROPS, grammar, phrases=phrases)
        return [m for m in lexicon.find(lexicon.tokenize(Document("", text))) if m.type == "x"]

    return find


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("x = épi vide", "EPIS vides, épi videment", ["EPIS vides"]),
        ("x = a | a b | b c", "a b c", ["a b"]),
        ("x = a\nX = b", "a b", ["a", "b"]),
        ("x = a (b | c) d?", "a b d a c a d", ["a b d", "a c"]),
        ("x = a b* c+", "a c a b b c c a b", ["a c", "a b b c c"]),
        ("x = a{2,3}", "a b a a a a", ["a a a"]),
        ("x = a{2} b{0, 1}", "a a a b", ["a a"]),
        ("x = 1..31 er?", "0, 1er, 07, 31, 32, 310", ["1er", "07", "31"]),
        ("x = <integer> %", "5% ou 123456 % ou x %", ["5%", "123456 %"]),
        ("x = a <word> c", "a zut c a 5 c a , c a c c", ["a zut c", "a c c"]),
        ("x = a <any> c", "a 5 c a , c", ["a 5 c", "a , c"]),
        ("x = sur <crop>", "sur blés durs, sur durum, sur blé", ["sur blés durs", "sur durum"]),
        ("x = <Été> 2\nE\u0301té = a | b", "b 2", ["b 2"]),
        ("x = stade [<word>] atteint", "stade levée atteint, levée", ["levée"]),
        ("x = b\nx = a b -> ignore", "a b c b", ["b"]),
        ("x = mi-août | jusqu'à", "mi août, jusqu’à", ["mi août", "jusqu’à"]),
        ('x = "(" a "#" "->" # b', "(a#->", ["(a#->"]),
        ('x = """ [<word>] """ # "quoted"', 'stade "levée"', ["levée"]),
        ("x = a # first\n\n  # note\n\xa0b\n| c", "a b c", ["a b", "c"]),
        ("x = un <any>* fin", "un jour. La fin", []),
        ("x = a?", "b", []),
        ("x = épi\r\n  | blé\r\n".encode("utf-16"), "épi blé", ["épi", "blé"]),
    ],
)
def test_notation(find, source, text, expected):
    assert [mention.text for mention in find(source, text)] == expected


@pytest.mark.parametrize(
    ("source", "label"),
    [
        ("x = très fort", "très fort"),
        ("x = très fort->high", "high"),
        ("x = très fort -> one\nx = très <word> -> two", "one"),
        ("x = très <level>\nlevel = faible -> low\nlevel = fort -> high", "high"),
        ("x = très <level> -> top\nlevel = fort -> high", "top"),
    ],
)
def test_values(find, source, label):
    assert [mention.label for mention in find(source, "Très FORT")] == [label]


def test_a_match_has_at_most_sixty_tokens(find):
    assert [len(mention.text.split()) for mention in find("x = a+", "a " * 70)] == [60, 10]


@pytest.mark.parametrize(
    ("source", "cause"),
    [
        ("a b", 'expected "name = pattern"; indent a line to continue a rule'),
        ("crop = a", "<crop> is a dictionary or built in; use another name"),
        ("word = a", "<word> is a dictionary or built in"),
        ("x =", "the pattern is empty"),
        ("x = -> high", "the pattern is empty"),
        ("x = (a | )", 'an alternative is empty; to make a part optional, put "?" after it'),
        ("x = (a", 'a ")" is missing'),
        ("x = [a", 'a "]" is missing'),
        ("x = a)", "unexpected ); to match a sign, put it in double quotes"),
        ("x = + a", "unexpected +"),
        ("x = a*?", "unexpected ?"),
        ('x = "a', "close the quotes"),
        ("x = l ' eau", "' only separates words; leave it out"),
        ("x = < crop >", "write a reference as <name>"),
        ("x = a y = b", "start each rule on its own line"),
        ("x = a{2,}", "write a repeat as {2} or {1,3}"),
        ("x = a{3,2}", "{3,2} should be {least,most}"),
        ("x = a{1,61}", "with at most 60"),
        ("x = 1..10000", "write a range as 1..31, from 0 up to 9999"),
        ("x = 1 .. 5", "write a range as"),
        ("x = 1…5", "write a range as"),
        ("x = a ->", "at most one value, of one word"),
        ("x = a -> very high", "at most one value, of one word"),
        ("x = a -> low\n  | b -> high", "start a new rule for another"),
        ("x = <crops>", 'unknown pattern "crops"; did you mean "crop"?'),
        ("x = a <y>\ny = <x>", 'a pattern uses itself: x > y > x; repeat with "+" instead'),
        (f"x = {'(' * 21}a{')' * 21}", "more than 20 nested brackets"),
        ("x = (((a{60}){60}){60}){60}", "<x> is too large"),
    ],
)
def test_faults(find, source, cause):
    with pytest.raises(ProfileError) as error:
        find(f"# A comment\n{source}")
    (fault,) = error.value.faults
    assert "g.txt:2: " in str(fault)
    assert cause in fault.cause


@pytest.mark.parametrize(
    "pattern",
    ["((a*)* a*)+ [b]", "(a | a a | <word>)+ [b]", "a <any>* <any>* [b]", "(<any>* a)* <any>? [b]"],
)
def test_nested_repeats_and_gaps_never_backtrack(find, pattern):
    (mention,) = find(f"x = {pattern}", "a " * 20_000 + "b")
    assert (mention.text, mention.first) == ("b", 20_000)


def test_all_faults_come_at_once(find):
    with pytest.raises(ProfileError) as error:
        find("x = (a\ny = <x> <z>\nw = b |")
    assert sorted(fault.line for fault in error.value.faults) == [1, 2, 3]


def test_a_missing_file_hides_no_fault_and_adds_none(tmp_path):
    (tmp_path / "b.txt").write_text("x = <from-a>\ny = (")
    with pytest.raises(ProfileError) as error:
        read_grammar([tmp_path / "a.txt", tmp_path / "b.txt"], ())
    assert [(f.path[-5:], f.line) for f in error.value.faults] == [("a.txt", None), ("b.txt", 2)]


PIECES = st.sampled_from(
    [*'()[]|?*+"#=\n a5\xad\u0301', "<y>", "<crop>", "{0,2}", "1..3", "->", "\ny = ", "\nx = "]
)


@seeded
@given(st.binary() | (st.text() | st.lists(PIECES, max_size=12).map("".join)).map("x = a{}".format))
def test_any_file_gives_a_grammar_or_a_message(find, source):
    try:
        assert all(mention.text for mention in find(source, "a a 5 durum 2"))
    except KgxError as error:
        assert "g.txt" in str(error)


# A random pattern is its notation, and a function from a start in some tokens to its possible ends.
ATOMS = {"a": "a", "b": "b", ",": ",", "1..2": "12", "<integer>": "123", "<word>": "abz"}
ATOMS["<any>"] = TOKENS = "abz123,"


def atom(source):
    return source, lambda text, at: {
        at + 1 for token in text[at : at + 1] if token in ATOMS[source]
    }


def sequence(one, two):
    return f"{one[0]} {two[0]}", lambda t, at: {e for m in one[1](t, at) for e in two[1](t, m)}


def choice(one, two):
    return f"({one[0]} | {two[0]})", lambda text, at: one[1](text, at) | two[1](text, at)


REPEATS = {"?": (0, 1), "*": (0, 12), "+": (1, 12), "{2}": (2, 2), "{1,3}": (1, 3)}


def repeat(one, sign):
    def ends(text, at):
        least, most = REPEATS[sign]
        rounds = [{at}]
        for _ in range(most):
            rounds.append({end for start in rounds[-1] for end in one[1](text, start)})
        return set().union(*rounds[least:])

    return f"({one[0]}){sign}", ends


PATTERNS = st.recursive(
    st.sampled_from(list(ATOMS)).map(atom),
    lambda inner: (
        st.builds(sequence, inner, inner)
        | st.builds(choice, inner, inner)
        | st.builds(repeat, inner, st.sampled_from(list(REPEATS)))
    ),
    max_leaves=5,
)


@seeded
@given(st.lists(PATTERNS, min_size=1, max_size=3), st.text(TOKENS, min_size=3, max_size=10))
def test_patterns_match_as_by_brute_force(find, lines, text):
    expected, at = [], 0
    while at < len(text):
        ends = [max(line[1](text, at), default=at) for line in lines]
        if max(ends) > at:
            expected.append((2 * at, 2 * max(ends) - 1, f"v{ends.index(max(ends))}"))
        at = max(*ends, at + 1)
    # Odd lines give their value through a named pattern.
    source = "".join(
        f"x = <p{n}>\np{n} = {line[0]} -> v{n}\n" if n % 2 else f"x = {line[0]} -> v{n}\n"
        for n, line in enumerate(lines)
    )
    assert [(m.start, m.end, m.label) for m in find(source, " ".join(text))] == expected
