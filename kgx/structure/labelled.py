"""Add the names that a profile's labellers find and its dictionaries lack."""

from itertools import pairwise

from kgx.lexicon.tokens import Tokens
from kgx.model import Mention
from kgx.model.mention import BY_POSITION
from kgx.profile import Profile


def with_labelled(tokens: Tokens, mentions: list[Mention], profile: Profile) -> list[Mention]:
    if not profile.labellers:
        return mentions
    spans = list(pairwise(tokens.sentences))
    sentences = [[tokens.quote(at, at + 1) for at in range(*span)] for span in spans]
    listed = [mention for mention in mentions if mention.type in profile.dictionaries]
    taken = {at for mention in listed for at in range(mention.first, mention.stop)}
    found = list(mentions)
    for kind, (labeller, wanted) in profile.labellers.items():
        for (start, _), names in zip(spans, labeller.label_all(sentences), strict=True):
            for first, stop in [(start + a, start + b) for a, b, own in names if own == wanted]:
                if taken.isdisjoint(range(first, stop)):
                    found.append(tokens.mention(kind, tokens.quote(first, stop), first, stop))
    return sorted(found, key=BY_POSITION)
