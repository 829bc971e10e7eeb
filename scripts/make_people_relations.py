# ruff: noqa: E501
"""Write the invented corpus of ties between people, and learn the `people` profile's rules from it.

python scripts/make_people_relations.py
"""

import json
import random
import re
import subprocess
import tempfile
from collections.abc import Iterator
from pathlib import Path

ROOT = Path(__file__).parents[1]
CORPUS = ROOT / "examples/people-training/relations.jsonl"
MODEL = ROOT / "dictionaries/people/relations.pl"
COPIES = 10
MEN = "Aldous Bram Corwin Dorian Emeric Florian Hollis Ivo Jasper Lucan Osric Tobias"
WOMEN = "Anwen Brisa Cordelia Delphine Elspeth Fenna Ilse Junia Liesel Maren Odile Thessaly"
SURNAMES = "Ashgrave Brandlow Corvane Dunmarrow Elderby Fennimoor Halvery Kestrane Orsolo Quillory"
RELATIONS = {"s": "spouse", "p": "parent", "b": "sibling", "c": "colleague"}

# [a|b] is a choice, A to E are men, W to Z are women, and <A=his> is a pronoun. After "#" come the
# ties: "pAB" is that B is a parent of A. A tie goes to the mention that the words attach it to.
TEMPLATES = """
[<A>|<A=He>|In 1921, <A=he>|Two years later, <A>] [married|wed|later married|divorced] [|the actress |Lady ]<W>. # sAW
[<W>|<W=She>] [is|was|has been] married to [|the painter |Sir ]<A> [since 1990|until 1954|for ten years]. # sAW
<A> married [secondly|in 1874|on 3 May 1802, in Tarnwick,|firstly, in 1790,] <W>. # sAW
<B> moved to Tarnwick, where <A=he> [met and married|married] <W>. # sAW
<A> [studied law in Velmont|settled on the coast after the war] and [|in 1931 |later ]married <W>. # sAW
<A> married <W>, [|the |the only ]daughter of [|Sir |the merchant ]<B>. # sAW pWB
<A> married <W>, [a |the ]daughter of <B> and <X>. # sAW pWB pWX
<W=She> married <A>, [the younger |a |]brother of <B>. # sAW bAB
The estate passed to <W>, who [had |later |]married <A>. # sAW
<B> attended when <W> married <A> in Velmont. # sAW
[<A=His>|<A>'s] [|second |first ]marriage[ to|, in 1960, to] <W> ended in divorce. # sAW
<A> and <W> [married|were married|divorced|got married] [in 1988|at Tarnwick] before <B>. # sAW
<B> [lives in Velmont|arrived on Monday] with <A=his> [|second ]wife[|,|, the novelist] <W>. # sAW
[<W=Her>|<W>'s|<W>’s] [|late |former |first ]husband[,| was|] <A> [of Velmont|in those years]. # sAW
<W>, [the |]{wife} of [|Senator |King ]<A>, thanked <B>. # sAW
[<W>|<W=She>] [was|is|became] the [|second ]{wife} of <A>. # sAW
<W> (1801–1866) was a Velmontese painter and the wife of <A>. # sAW
<A> and <B=his> wife[|,] <W> were guests of <C>. # sBW
<W>, <A=his> [|second ]wife, [met|wrote to|outlived] <B>. # sAW
<W> [was|is] <A>'s [|third ]wife. # sAW
[<A>|<A=He>] [was|is] the [|eldest |second |only |youngest ]{son} of [|King |the poet ]<B>. # pAB
[<W>|<W=She>] was [a|the|the third] daughter of <A> and [|Lady ]<X>. # pWA pWX
<A>, [the |]son of <B> and <W>, [studied under|succeeded] <C>. # pAB pAW
[<A>|<A=He>] was born in [Tarnwick|1840 at Velmont Hall], the [|second ]son of <B>[, a grocer|]. # pAB
<A> was born in Velmont[,| as] the son of <B> and <W>. # pAB pAW
<A> was the son of <B> and <C=his> [|first ]wife[|,] <W>. # pAB pAW sCW
<W> was the daughter of <B>[, Earl of Tarnwick,| (died 1702)|, a judge,] and <X>. # pWB pWX
<A> (3 May 1710 – 1788) was a Velmontese general[ and|, the| and the] son of <B>. # pAB
[<W>|<W=She>] was born [|in Tarnwick |on 4 June 1950 in Velmont, ]to <A> and <X>. # pWA pWX
[Born in Velmont to|The son of|The only child of] <B> and <W>, [<A>|<A=he>] left school early. # pAB pAW
[The son|A son|The eldest son] of [|the banker ]<B>, [<A>|<A=he>] joined the navy. # pAB
[<A=His>|<A>'s] father[,| was|, the sculptor|] <B> [of Velmont|in the records]. # pAB
[<W=Her>|<W>'s] mother, <X>, [taught|was a friend of|knew] <Y>. # pWX
[<A=His>|<A>'s] parents[ were|,] <B> and <W>. # pAB pAW
<C> was succeeded by <B=his> [|eldest |infant ]son[|,] <A>. # pAB
[<X=Her>|<X>'s] [|only |younger ]daughter[|,| is] <W> [of Velmont|by all accounts]. # pWX
[<B=His>|<B>'s] [|two ]{sons}[|,| were] <A> and <C>. # pAB pCB bAC
[<B=His>|<B>'s] [|three ]children[,| were| are] <A>, <W>[,|] and <C>. # pAB pWB pCB bAW bAC bWC
[<B>|<B=He>] had [a|one] [son|child][,| named|:] <A>. # pAB
[<X>|<X=She>] [had|has] two [daughters|children][,|:] <W> and <Y>. # pWX pYX bWY
[<B>|<B=He>] [was|is] the father of [|the chemist ]<A>. # pAB
[<X>|<X=She>] [was|is] the mother of <A> and <W>. # pAX pWX bAW
<X>, [the |]mother of <A>, spoke to <B>. # pAX
<A>, whose father[|,] <B> died young, was raised by <C>. # pAB
<A>, <B=his> [|eldest ]son, [fought|served under] <C>. # pAB
<A> was the son of <B> and [the |]{brother} of <C>. # pAB bAC
<A> was the brother of <C> and [the |]father of <B>. # bAC pBA
<W> was the wife of <A> and [the |]mother of <B>. # sAW pBW
[<A>|<A=He>] [was|is] the [|younger |elder |twin |half-]brother of [|General ]<B>. # bAB
[<W>|<W=She>] [was|is] [a|the] sister of <A> and <X>. # bWA bWX bAX
<W>, [the |]sister of <A>, [hired|sued] <B>. # bWA
[<A=His>|<A>'s] [|older |younger |half-]{brother}[|,| was| is] <B> [of Velmont|at the time]. # bAB
<X> founded the firm with <W=her> [|twin ]sister[|,] <Y>. # bWY
<C> and <A=his> brother <B> [visited|opposed] <D>. # bAB
[<A=His>|<A>'s] [brothers|siblings][|,| were] <B> and <C>. # bAB bAC bBC
[<A>|<A=He>] [had|has] [a|an older|one] sister, <W>. # bAW
The film was made by [the |][brothers|siblings] <A> and <B>. # bAB
<A>, <B=his> [|younger ]brother, [met|replaced] <C>. # bAB
[<A>|<A=He>] [worked|collaborated|has worked|worked closely] [with|alongside] [|the architect ]<B>. # cAB
[<W>|<W=She>] [worked|collaborated] with <A> and <B> on the survey. # cWA cWB
<C> wrote it with <A=his> [|former |longtime ][colleague|collaborator][|,] <B>. # cAB
<A>, a [|former ][colleague|collaborator] of <B>, praised <C>. # cAB
[|As <C> knew, ]<A> and <B> [collaborated|worked together] on the bridge for <D>. # cAB
[<A=His>|<A>'s] [brother|father|son|sister|mother]-in-law[|,] <B> ran the mill.
<A> was the [son|brother|father]-in-law of <B>.
<A> was the [grandson|nephew|cousin|stepson|pupil|successor|godson|step-son] of <B> and <W>.
[<A=His>|<A>'s] [uncle|friend|grandfather|rival|teacher|agent][|,| was] <B> [of Velmont|at the time].
[<A=His>|<A>'s] [wife|father|brother|son|colleague] [met|admired|wrote to|was killed by|worked for] <B>.
[<A=His>|<A>'s] [father|brother|teacher|friend] [married|worked with|was married to] <W>.
[<A=His>|<A>'s] [mother|wife|landlady|aunt] was the [daughter|sister] of <B>.
<A> [married|met|painted|hired] [the|a] [daughter|sister|widow] of <B>.
<A> married <B>'s [daughter|sister|niece].
<A> married <B=his> [cousin|pupil] in 1900, as <C> recalled.
<A> [met|interviewed|thanked] the mayor's [wife|daughter|sister|mother], <W>.
<A> was the son of <B>'s [steward|tutor|cook].
<A> was the [son|brother|father] of a [farmer|priest], and studied under <B>.
<A> [never married|did not marry|refused to marry|hoped to marry] <W>.
<W>, a [widow|young wife], [met|sued|worked for] <B>.
After [<A=his>|<A>'s] [|second ]marriage[,|] <B> [left|sold the house].
[<A=His>|<A>'s] marriage [angered|was arranged by] <B>.
<C> said that <A> was [brother|father|colleague] to many, unlike <B>.
<C> said <A> was [brother|father|colleague] to many, unlike <B>.
[<A=His>|<A>'s] [work|works], <B> [claims|wrote], will last.
<A> sent <B=his> works to <C>.
<A>, a [father|son] of soldiers, [met|hired] the [wife|widow] of <B>.
<A>, a [grandson|son] of soldiers, [met|hired] the [colleague|collaborator] of <B>.
<A>, a [child|brother] of soldiers, [met|hired] the [father|mother] of <B>.
<A>, a [colleague|father] of soldiers, [met|hired] the [brother|sister] of <B>.
<A>, a [colleague|father] of soldiers, [met|hired] the [son|daughter] of <B>.
<A> [met|thanked] the mayor's [sister|younger sister][|,] <W>.
<A> [met|thanked] the mayor's [wife|widow][|,] <W>.
<A> [met|thanked] the mayor's [colleague|father|son][|,] <B>.
[<A=His>|<A>'s] [brother|nephew|tutor] [married|was married to] <W>.
[<A=His>|<A>'s] [brother|sister|sibling] [knew|wrote to|was taught by] <B>.
<A> [sent|introduced] <B=his> [son|colleague|wife|brother|father] to <C>.
<A> sent <B=his> [son|colleague|wife|brother|father] with <C>.
<A> was [married|born] with <B> in attendance.
<A>, a [colleague|father|brother|widower] and a critic, [met|sued] <B>.
<W> was the wife of <A> and a colleague of <B>. # sAW cWB
<A> was the father of <B> and the [brother|sibling] of <C>. # pBA bAC
<A> was the husband of <W>, and <C=his> [brother|sibling] <B> a judge. # sAW bBC
<A> was the brother of <B> and <C=his> wife <W> was a judge. # bAB sCW
<B> thanked <C=his> parents[,|] <A> and <W>. # pCA pCW
<W> had a husband, <A>, and lived in Velmont. # sAW
<A>, <W=her> [|second ]husband, sued <B>. # sAW
<A>, <W=her> father, sued <B>. # pWA
<A>, <W=her> colleague, sued <B>. # cWA
As <C> knew, <A> and <B> were [colleagues|collaborators][|, says <D>]. # cAB
<A> and <B> were [fathers|widowers|children] by then.
<A> was born in [1790|Tarnwick], <B> [claims|wrote].
<A> [worked|collaborated] in [Velmont|1920], <B> in Tarnwick.
<A> [worked for|worked under|worked to free] <B>.
As <C> knew, <A> [is|was] father to <B>[|, says <D>]. # pBA
<A> [is|was] brother to <B>. # bAB
<A> and <B> were born in [Tarnwick|1901].
As <C> knew, <A> and <B> were [brothers|siblings][|, says <D>]. # bAB
<A> [worked|collaborated] with <B=his> [brother|pupil] in Velmont.
<B> [met|hired] the [wives|husbands|colleagues] of <A> and <C>.
<B> [met|hired] the [sons|children|daughters] of <A> and <W>.
<B> saw <C=his> [wives|former wives], <W> and <X>. # sCW sCX
[<B=His>|<B>'s] [colleagues|collaborators] [were|included] <A> and <C>. # cAB cBC
[<B=His>|<B>'s] children [include|included] <A>, <W>, <X> and <C>. # pAB pWB pXB pCB bAW bAX bAC bWX bWC bXC
<A> (1820–1888) was [the|a] son of <B> (1790–1851) and <C=his> wife <W> (1799–1870). # pAB pAW sCW
<W> is the daughter of [|the ]singer and actress <X> and the actor <B>. # pWX pWB
Born in Velmont, the daughter of actors <B> and <X>, <W=she> made a film at nine. # pWB pWX
<C> met <W>, the wife of <A>, and <D>. # sAW
<A> was a pupil of <B>, and in 1840 <W> became the wife of <C>. # sWC
<A> [is|was] not the [father|son|brother|husband] of <B>.
<A> married in 1950, and [later met|was a pupil of|succeeded] <B>.
<A> and <B> [both married late|had sons|met as children|lost a brother|worked in Velmont].
<A>, <B>, <W> and <C> [attended|signed the letter|star in the film].
The cast includes <A>, <W>, <B>, <X> and <C> as the [father|brother|son|husband].
<A> [told|warned|wrote to] <B> that <C=his> [wife|son|mother|brother] was ill.
<A> [defeated|succeeded|criticised|played with|was replaced by] <B> in [1999|the final].
<A> said that <W> and <B> had [left|never met|argued about the marriage].
[Father|Brother] <A> [blessed|taught] <B> and <W>.
<A> [visited|thanked] [Sister|Mother] <W>.
<B> [met|taught] <A>, and the [son|brother|father] of <C> [came too|objected].
<A> was the father of [modern surveying|the reform], [said|according to] <B>.
<A>, a [father|brother] of three, [sued|worked for] <B>.
<A> served under <B> and was the father of <C>. # pCA
<A> was born in Velmont and [apprenticed|sent] to <B>.
<A> [worked|collaborated] [against|for the rival of|in the style of] <B>.
<B> praised <C>, while <A> [married|was married to] <W>. # sAW
<A> [met|knew] <B>, whose [wife|sister|father] had [died|left], and <C>.
"""
SHORTHANDS = {"wife": "[wife|widow|consort]", "son": "[son|child]", "sons": "[sons|children]"}
SHORTHANDS["brother"] = "[brother|sibling]"
FRAMES = "{}.", "{}.", "<E> writes: {}.", "{}, according to <E>."
"""A bystander teaches a rule to tie both of its people to the words."""

WORDS = {
    "spouse": "wife wives husband husbands spouse widow widower consort",
    "marriage": "married marries marrying wed weds remarried divorced marriage",
    "child": "son sons daughter daughters child children",
    "parent": "father mother parents",
    "sibling": "brother brothers sister sisters sibling siblings",
    "birth": "born",
    "colleague": "colleague colleagues collaborator collaborators coworker",
    "work": "worked works working collaborated collaborates collaborating",
}
LISTS = {
    "plural": "wives husbands sons daughters children parents brothers sisters siblings colleagues "
    "collaborators",
    "modifier": "the a an one two three four five six seven first second third fourth fifth sixth "
    "only own eldest elder older oldest younger youngest late former future then twin half ex - . "
    "infant surviving illegitimate legitimate natural biological longtime frequent fellow famous "
    "noted actor actors actress singer writer author poet novelist painter artist sculptor composer "
    "musician director producer journalist politician businessman merchant banker lawyer "
    "architect chemist physicist historian film player footballer model king emperor general",
    "aside": "in on at , to firstly secondly thirdly again",
    "adverb": "later then also had has have been was is who subsequently eventually first got were",
    "link": ", : ( was is were are named include included",
    "opener": ", ( was is became as",
    "having": "had has",
    "company": "with alongside",
    "apostrophe": "' ’",
    "possessive": "his her their my our your",
    "personal": "he she",
    "starter": "when where while that after before because",
    "object": "him them",
    "doubt": "not never no",
    "dodge": "step great grand foster god",
}
KNOWLEDGE = r"""
role(T, K) :- lemma(T, L), word(L, K).
filler(T) :- lemma(T, L), modifier(L).
filler(T) :- shape(T, title), lemma(T, L), \+ link(L), \+ aside(L), \+ possessive(L), \+ role(T, _).
trade(T) :- filler(T).
trade(T) :- lemma(T, and), next(V, T), lemma(V, L), modifier(L), next(T, U), filler(U).
hop(T, U) :- next(T, U).
hop(T, U) :- trade(V), next(T, V), next(V, U).
skip(T, U) :- hop(T, U).
skip(T, U) :- trade(V), hop(T, V), hop(V, U).
skip(T, U) :- hop(T, V), trade(V), hop(V, W), trade(W), hop(W, U).
genitive(E, S) :- is_a(E, person), next(E, Q), lemma(Q, L), apostrophe(L), next(Q, S), lemma(S, s).
genitive(E, E) :- wording(E, W), possessive(W).
whole(E) :- wording(E, W), \+ genitive(E, _), \+ object(W).
names(T, E) :- whole(E), skip(T, E).
shut(E, R, N, M) :- whole(E), next(E, O), lemma(O, '('), position(O, N), lemma(R, ')'), position(R, M), N < M.
shut_before(E, R) :- shut(E, R, _, M), shut(E, _, _, K), K < M.
end(E, E) :- whole(E).
end(E, R) :- shut(E, R, _, _), \+ shut_before(E, R).
comma(E, C) :- end(E, R), next(R, C), lemma(C, ',').
joint(E, C) :- end(E, R), next(R, C), lemma(C, and).
joint(E, C) :- comma(E, D), next(D, C), lemma(C, and).
couple(E, F) :- joint(E, C), names(C, F).
listed(E, F) :- couple(E, F).
listed(E, F) :- comma(E, C), next(C, F), couple(F, _).
listed(E, F) :- comma(E, C), next(C, G), couple(G, F).
longer(E, F) :- listed(E, F).
longer(E, G) :- comma(E, C), next(C, G), listed(G, _).
longer(E, F) :- comma(E, C), next(C, G), listed(G, F).
titled(T) :- role(T, _), shape(T, title), position(T, N), N > 0.
titled(T) :- role(T, _), next(T, H), lemma(H, '-').
titled(T) :- role(T, _), skip(D, T), lemma(D, L), dodge(L).
titled(T) :- role(T, _), skip(D, T), lemma(D, L), doubt(L).
cue(T) :- role(T, _), \+ titled(T).
cued(A, B, T) :- different(A, B), cue(T).
object_of(P, E) :- names(P, E).
object_of(P, E) :- names(P, F), listed(F, E).
of_one(T, E) :- cue(T), next(T, P), lemma(P, of), object_of(P, E).
of(T, E) :- of_one(T, E).
noun(T) :- cue(T), \+ role(T, marriage), \+ role(T, birth), \+ role(T, work).
first_called(T, E) :- noun(T), names(T, E).
first_called(T, E) :- noun(T), next(T, C), lemma(C, L), link(L), names(C, E).
owner(T, E) :- genitive(E, S), skip(S, T), cue(T).
owner(T, E) :- cue(T), hop(W, T), lemma(W, whose), next(C, W), comma(E, C).
of(T, E) :- of_one(T, F), joint(F, C), next(C, O), owner(U, O), role(U, spouse), role(T, child), first_called(U, E).
preceded(E) :- whole(E), skip(P, E), shape(P, lower), \+ filler(P), lemma(P, L), \+ starter(L).
subject(E) :- whole(E), \+ preceded(E).
owner_by_verb(T, E) :- cue(T), skip(H, T), lemma(H, L), having(L), next(E, H), subject(E).
holder(T, E) :- owner(T, E).
holder(T, E) :- owner_by_verb(T, E).
apposed(T, E) :- comma(E, C), next(C, O), genitive(O, S), skip(S, T), cue(T), \+ first_called(T, _).
called(T, E) :- first_called(T, E).
called(T, E) :- first_called(T, F), lemma(T, L), plural(L), longer(F, E).
called(T, E) :- apposed(T, E).
called(T, E) :- owner(T, O), next(V, O), lemma(V, was), next(E, V), subject(E).
beside(T, E) :- comma(E, C), skip(C, T), cue(T).
behind(T, E) :- cue(T), position(T, N), whole(E), position(E, M), M < N.
screened(T, E) :- behind(T, E), position(E, M), position(T, N), is_a(F, person), position(F, K), M < K, K < N.
opened(T) :- cue(T), skip(C, T), lemma(C, L), opener(L).
added(T) :- cue(T), skip(C, T), lemma(C, and).
fronted(T) :- cue(T), position(T, 0).
fronted(T) :- cue(T), skip(D, T), position(D, 0), filler(D).
described(T, E) :- beside(T, E).
described(T, E) :- opened(T), behind(T, E), subject(E), \+ screened(T, E).
described(T, E) :- added(T), behind(T, E), subject(E), \+ screened(T, E).
described(T, E) :- added(T), behind(T, E), subject(E), opened(U), behind(U, E), \+ screened(U, E), \+ beside(U, _), of(U, F), joint(F, C), skip(C, T).
described(T, E) :- fronted(T), of(T, F), comma(F, C), next(C, E), whole(E), \+ of(T, E).
described(T, E) :- lemma(B, born), position(B, 0), cue(T), of(T, F), comma(F, C), next(C, E), wording(E, W), personal(W).
described(T, E) :- end(E, R), next(R, O), lemma(O, '('), skip(O, T), cue(T).
setting(T) :- lemma(T, L), aside(L).
setting(T) :- shape(T, number).
setting(T) :- filler(T).
step(T, U) :- next(T, U).
step(T, U) :- setting(V), next(T, V), next(V, U).
near(T, U) :- cue(T), step(T, U).
near(T, U) :- cue(T), step(T, V), setting(V), step(V, U).
far(T, U) :- near(T, U).
far(T, U) :- near(T, V), setting(V), step(V, U).
far(T, U) :- near(T, V), setting(V), step(V, W), setting(W), step(W, U).
resumed(E) :- whole(E), next(C, E), lemma(C, ','), next(E, V), shape(V, lower).
resumed(E) :- wording(E, W), personal(W).
takes(T, E) :- far(T, E), \+ noun(T), whole(E), \+ resumed(E).
to(T, E) :- far(T, P), lemma(P, to), object_of(P, E).
with(T, E) :- cue(T), next(T, P), lemma(P, L), company(L), object_of(P, E).
with(T, E) :- cue(T), next(T, V), lemma(V, closely), next(V, P), lemma(P, L), company(L), object_of(P, E).
auxiliary(T) :- lemma(T, L), adverb(L).
auxiliary(T) :- lemma(T, ','), next(T, W), lemma(W, who).
lead(T, U) :- cue(T), next(U, T).
lead(T, U) :- cue(T), next(V, T), auxiliary(V), next(U, V).
agent(T, E) :- lead(T, E), whole(E).
agent(T, E) :- lead(T, V), auxiliary(V), next(E, V), whole(E).
agent(T, E) :- lead(T, W), auxiliary(W), next(V, W), auxiliary(V), next(E, V), whole(E).
agent(T, E) :- lead(T, C), lemma(C, and), behind(T, E), subject(E), \+ screened(T, E).
jointly(T, E) :- agent(T, F), couple(E, F), subject(E), \+ takes(T, _), \+ to(T, _), \+ of(T, _).
"""
LINKS = "of holder called described takes to with agent jointly"


def background() -> Iterator[str]:
    """Classes of words, and the phrases that stand in for a parse. Learning joins them up."""
    for kind, words in WORDS.items():
        yield from (f"word({word}, {kind})." for word in words.split())
    for name, words in LISTS.items():
        yield from ("{}('{}').".format(name, word.replace("'", "''")) for word in words.split())
    yield KNOWLEDGE
    yield ":- modeb(*, cued(+first, +second, -token))."
    yield ":- modeb(1, role(+token, #kind))."
    yield from (f":- modeb(*, {name}(+token, +token))." for name in LINKS.split())
    for name in (
        "stem",
        "lemma",
        "suffix",
        "shape",
        "gpos",
        "chunk",
        "is_a",
        "pos_before",
        "pos_after",
    ):
        yield f":- modeb(0, {name}(+token, #value))."
    for name in "next", "chunk_head", "next_head":
        yield f":- modeb(0, {name}(+token, -token))."
    for name in "between", "before", "after":
        yield f":- modeb(0, {name}(+first, +second, -token))."
    for name in "within", "beyond", "between_lacks":
        yield f":- modeb(0, {name}(+first, +second, #value))."


def sentence(template: str, chance: random.Random) -> dict[str, object]:
    pattern, _, ties = template.partition(" #")
    pattern = chance.choice(FRAMES).format(pattern.removesuffix("."))
    pattern = re.sub(
        r"\[(.*?)\]", lambda m: chance.choice(m[1].split("|")), pattern.format(**SHORTHANDS)
    )
    names = {"ABCDE": MEN, "WXYZ": WOMEN}
    given = {
        k: n
        for keys, own in names.items()
        for k, n in zip(keys, chance.sample(own.split(), len(keys)), strict=True)
    }
    text, entities = "", []
    for words, letter, pronoun in re.findall(r"([^<]*)(?:<(\w)=?(\w*)>)?", pattern):
        text += words
        if letter:
            start = len(text)
            text += pronoun or f"{given[letter]} {chance.choice(SURNAMES.split())}"
            entities.append({"type": "person", "id": letter, "start": start, "end": len(text)})
    relations = [
        {"type": RELATIONS[kind], "first": first, "second": second, "directed": kind == "p"}
        for kind, first, second in ties.split()
    ]
    return {"text": text, "entities": entities, "relations": relations}


def tied(rule: re.Match[str]) -> str:
    """Keep a rule only if it ties both people to one word. The others fit only the templates."""
    ends = set(re.findall(r"\(C, ([AB])\)", rule[0]))
    is_couple = "jointly(C, A)" in rule[0] and "entities_within(A, B, 0)" in rule[0]
    return rule[0] if len(ends) == 2 or is_couple else ""


def main() -> None:
    chance = random.Random(0)
    lines = [
        {"document": f"invented-{copy}-{number}", **sentence(template, chance)}
        for number, template in enumerate(TEMPLATES.strip().splitlines())
        for copy in range(COPIES)
    ]
    CORPUS.write_text(
        "".join(json.dumps(line, ensure_ascii=False) + "\n" for line in lines), "utf-8"
    )
    with tempfile.TemporaryDirectory() as folder:
        (path := Path(folder, "background.pl")).write_text("\n".join(background()), "utf-8")
        options = (
            "--method rules --parser none --ensemble 1 --minprec 0.95 --minpos 4 --beam 4 --jobs 1"
        )
        subprocess.run(
            ["kgx", "learn", CORPUS, *options.split(), "--background", path, "-o", MODEL],
            check=True,
        )
    MODEL.write_text(re.sub(r"% covers .*\n.*\n", tied, MODEL.read_text("utf-8")), "utf-8")


if __name__ == "__main__":
    main()
