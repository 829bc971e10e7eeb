% Rules learned by kgx. docs/learning.md describes their predicates, and how to edit them.
% The number before a rule is its confidence. Each theory gives a candidate that of its best rule
% that fires, and the mean over the theories must reach the threshold.
:- format(1).
:- begin(model).
:- reading(en, none, reduced).

:- relation(causes, directed, 0.499).
:- joins(causes, fault, fault).
% A rule that is written here counts in every theory.

:- theory(causes, 1).
% covers 12, of which 12 true: precision 1.00
0.93 :: causes(A, B) :- precedes(A, B), between(A, B, C), suffix(C, ses).

:- theory(causes, 2).
% covers 12, of which 12 true: precision 1.00
0.93 :: causes(A, B) :- precedes(A, B), between(A, B, C), stem(C, caus).

:- end(model).
% A rule that is written here counts in every theory.
