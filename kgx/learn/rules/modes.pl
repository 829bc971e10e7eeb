% What a learned rule may say. A and B are the pair, "+first" and "+second".
% +token is a word that the rule already has, -token may be a new one, and #name is a constant.
% The first argument is the most solutions that one input may give, or * for all.

% Of the pair
:- modeb(1, precedes(+first, +second)).
:- modeb(1, follows(+first, +second)).
:- modeb(*, within(+first, +second, #words)).
:- modeb(*, beyond(+first, +second, #words)).
:- modeb(*, path_within(+first, +second, #arcs)).
:- modeb(*, path_beyond(+first, +second, #arcs)).
:- modeb(*, entities_within(+first, +second, #number)).
:- modeb(*, path_lacks(+first, +second, #kind)).
:- modeb(*, between_lacks(+first, +second, #kind)).
:- modeb(*, path_arc(+first, +second, #type)).
:- modeb(1, different(+first, +second)).

% Words that the pair leads to
:- modeb(*, on_path(+first, +second, -token)).
:- modeb(*, between(+first, +second, -token)).
:- modeb(*, before(+first, +second, -token)).
:- modeb(*, after(+first, +second, -token)).

% Structure
:- modeb(*, dep(#type, +token, -token)).
:- modeb(*, dep(#type, -token, +token)).
:- modeb(*, governs(+token, -token)).
:- modeb(*, governs(-token, +token)).
:- modeb(1, next(+token, -token)).
:- modeb(1, next(-token, +token)).
:- modeb(1, chunk_head(+token, -token)).
:- modeb(1, next_head(+token, -token)).
:- modeb(1, next_head(-token, +token)).

% Of one word
:- modeb(1, stem(+token, #stem)).
:- modeb(1, lemma(+token, #lemma)).
:- modeb(*, is_a(+token, #class)).
:- modeb(1, pos(+token, #tag)).
:- modeb(1, gpos(+token, #class)).
:- modeb(1, suffix(+token, #letters)).
:- modeb(1, shape(+token, #shape)).
:- modeb(1, chunk(+token, #type)).
:- modeb(1, root(+token)).
:- modeb(*, pos_before(+token, #tags)).
:- modeb(*, pos_after(+token, #tags)).
