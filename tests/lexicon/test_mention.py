import pickle

from kgx.model import Mention


def test_a_mention_is_a_value_that_can_cross_processes():
    mention = Mention("crop", "blé", "Blés", 4, 8, 1, 2, (("code", 7),))
    copy = pickle.loads(pickle.dumps(mention))
    assert {mention, copy} == {mention}
    assert copy.values == (("code", 7),)
    assert mention not in (mention.supposed(), mention.standing_for("orge"), "blé")
