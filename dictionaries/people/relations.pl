% Rules learned by kgx. docs/learning.md describes their predicates, and how to edit them.
% The number before a rule is its confidence. Each theory gives a candidate that of its best rule
% that fires, and the mean over the theories must reach the threshold.
:- format(1).
:- begin(model).
:- reading(en, none, reduced).

% Background knowledge
word(wife, spouse).
word(wives, spouse).
word(husband, spouse).
word(husbands, spouse).
word(spouse, spouse).
word(widow, spouse).
word(widower, spouse).
word(consort, spouse).
word(married, marriage).
word(marries, marriage).
word(marrying, marriage).
word(wed, marriage).
word(weds, marriage).
word(remarried, marriage).
word(divorced, marriage).
word(marriage, marriage).
word(son, child).
word(sons, child).
word(daughter, child).
word(daughters, child).
word(child, child).
word(children, child).
word(father, parent).
word(mother, parent).
word(parents, parent).
word(brother, sibling).
word(brothers, sibling).
word(sister, sibling).
word(sisters, sibling).
word(sibling, sibling).
word(siblings, sibling).
word(born, birth).
word(colleague, colleague).
word(colleagues, colleague).
word(collaborator, colleague).
word(collaborators, colleague).
word(coworker, colleague).
word(worked, work).
word(works, work).
word(working, work).
word(collaborated, work).
word(collaborates, work).
word(collaborating, work).
plural(wives).
plural(husbands).
plural(sons).
plural(daughters).
plural(children).
plural(parents).
plural(brothers).
plural(sisters).
plural(siblings).
plural(colleagues).
plural(collaborators).
modifier(the).
modifier(a).
modifier(an).
modifier(one).
modifier(two).
modifier(three).
modifier(four).
modifier(five).
modifier(six).
modifier(seven).
modifier(first).
modifier(second).
modifier(third).
modifier(fourth).
modifier(fifth).
modifier(sixth).
modifier(only).
modifier(own).
modifier(eldest).
modifier(elder).
modifier(older).
modifier(oldest).
modifier(younger).
modifier(youngest).
modifier(late).
modifier(former).
modifier(future).
modifier(then).
modifier(twin).
modifier(half).
modifier(ex).
modifier('-').
modifier('.').
modifier(infant).
modifier(surviving).
modifier(illegitimate).
modifier(legitimate).
modifier(natural).
modifier(biological).
modifier(longtime).
modifier(frequent).
modifier(fellow).
modifier(famous).
modifier(noted).
modifier(actor).
modifier(actors).
modifier(actress).
modifier(singer).
modifier(writer).
modifier(author).
modifier(poet).
modifier(novelist).
modifier(painter).
modifier(artist).
modifier(sculptor).
modifier(composer).
modifier(musician).
modifier(director).
modifier(producer).
modifier(journalist).
modifier(politician).
modifier(businessman).
modifier(merchant).
modifier(banker).
modifier(lawyer).
modifier(architect).
modifier(chemist).
modifier(physicist).
modifier(historian).
modifier(film).
modifier(player).
modifier(footballer).
modifier(model).
modifier(king).
modifier(emperor).
modifier(general).
aside(in).
aside(on).
aside(at).
aside(',').
aside(to).
aside(firstly).
aside(secondly).
aside(thirdly).
aside(again).
adverb(later).
adverb(then).
adverb(also).
adverb(had).
adverb(has).
adverb(have).
adverb(been).
adverb(was).
adverb(is).
adverb(who).
adverb(subsequently).
adverb(eventually).
adverb(first).
adverb(got).
adverb(were).
link(',').
link(':').
link('(').
link(was).
link(is).
link(were).
link(are).
link(named).
link(include).
link(included).
opener(',').
opener('(').
opener(was).
opener(is).
opener(became).
opener(as).
having(had).
having(has).
company(with).
company(alongside).
apostrophe('\'').
apostrophe('’').
possessive(his).
possessive(her).
possessive(their).
possessive(my).
possessive(our).
possessive(your).
personal(he).
personal(she).
starter(when).
starter(where).
starter(while).
starter(that).
starter(after).
starter(before).
starter(because).
object(him).
object(them).
doubt(not).
doubt(never).
doubt(no).
dodge(step).
dodge(great).
dodge(grand).
dodge(foster).
dodge(god).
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

:- relation(colleague, undirected, 0.5).
:- joins(colleague, person, person).
% A rule that is written here counts in every theory.

:- theory(colleague, 1).
% covers 30, of which 30 true: precision 1.00
0.97 :: colleague(A, B) :- cued(A, B, C), holder(C, A), role(C, colleague), called(C, B).
% covers 30, of which 30 true: precision 1.00
0.97 :: colleague(A, B) :- cued(A, B, C), with(C, B), role(C, work), agent(C, A).
% covers 20, of which 20 true: precision 1.00
0.95 :: colleague(A, B) :- cued(A, B, C), role(C, colleague), described(C, A), of(C, B).
% covers 10, of which 10 true: precision 1.00
0.92 :: colleague(A, B) :- entities_within(A, B, 0), cued(A, B, C), jointly(C, A), role(C, colleague).
% covers 10, of which 10 true: precision 1.00
0.92 :: colleague(A, B) :- cued(A, B, C), role(C, colleague), called(C, A), holder(C, B).

:- relation(parent, directed, 0.5).
:- joins(parent, person, person).
% A rule that is written here counts in every theory.

:- theory(parent, 1).
% covers 216, of which 214 true: precision 0.99
0.99 :: parent(A, B) :- cued(A, B, C), described(C, A), of(C, B), role(C, child).
% covers 150, of which 150 true: precision 1.00
0.99 :: parent(A, B) :- cued(A, B, C), role(C, child), holder(C, B), called(C, A).
% covers 80, of which 80 true: precision 1.00
0.99 :: parent(A, B) :- cued(A, B, C), role(C, parent), called(C, B), holder(C, A).
% covers 70, of which 70 true: precision 1.00
0.99 :: parent(A, B) :- cued(A, B, C), role(C, parent), of(C, A), described(C, B).
% covers 20, of which 20 true: precision 1.00
0.95 :: parent(A, B) :- cued(A, B, C), role(C, birth), to(C, B), agent(C, A).
% covers 10, of which 10 true: precision 1.00
0.92 :: parent(A, B) :- cued(A, B, C), role(C, parent), agent(C, B), to(C, A).

:- relation(sibling, undirected, 0.5).
:- joins(sibling, person, person).
% A rule that is written here counts in every theory.

:- theory(sibling, 1).
% covers 100, of which 100 true: precision 1.00
0.99 :: sibling(A, B) :- cued(A, B, C), role(C, child), called(C, A), called(C, B).
% covers 90, of which 90 true: precision 1.00
0.99 :: sibling(A, B) :- cued(A, B, C), of(C, B), role(C, sibling), described(C, A).
% covers 70, of which 70 true: precision 1.00
0.99 :: sibling(A, B) :- cued(A, B, C), role(C, sibling), called(C, B), holder(C, A).
% covers 20, of which 20 true: precision 1.00
0.95 :: sibling(A, B) :- cued(A, B, C), role(C, sibling), called(C, A), called(C, B).
% covers 10, of which 10 true: precision 1.00
0.92 :: sibling(A, B) :- entities_within(A, B, 0), cued(A, B, C), role(C, sibling), jointly(C, A).
% covers 10, of which 10 true: precision 1.00
0.92 :: sibling(A, B) :- cued(A, B, C), holder(C, B), role(C, sibling), called(C, A).
% covers 10, of which 10 true: precision 1.00
0.92 :: sibling(A, B) :- cued(A, B, C), role(C, sibling), of(C, B), of(C, A).
% covers 10, of which 10 true: precision 1.00
0.92 :: sibling(A, B) :- cued(A, B, C), to(C, B), agent(C, A), role(C, sibling).
% covers 10, of which 10 true: precision 1.00
0.92 :: sibling(A, B) :- cued(A, B, C), role(C, parent), of(C, B), of(C, A).

:- relation(spouse, undirected, 0.5).
:- joins(spouse, person, person).
% A rule that is written here counts in every theory.

:- theory(spouse, 1).
% covers 104, of which 104 true: precision 1.00
0.99 :: spouse(A, B) :- cued(A, B, C), takes(C, B), role(C, marriage), agent(C, A).
% covers 90, of which 90 true: precision 1.00
0.99 :: spouse(A, B) :- cued(A, B, C), role(C, spouse), called(C, B), holder(C, A).
% covers 80, of which 80 true: precision 1.00
0.99 :: spouse(A, B) :- entities_within(A, B, 0), cued(A, B, C), role(C, spouse), described(C, A), of(C, B).
% covers 26, of which 26 true: precision 1.00
0.96 :: spouse(A, B) :- cued(A, B, C), role(C, spouse), called(C, A), holder(C, B).
% covers 10, of which 10 true: precision 1.00
0.92 :: spouse(A, B) :- cued(A, B, C), role(C, marriage), holder(C, A), to(C, B).
% covers 10, of which 10 true: precision 1.00
0.92 :: spouse(A, B) :- entities_within(A, B, 0), cued(A, B, C), role(C, marriage), jointly(C, A).
:- end(model).
