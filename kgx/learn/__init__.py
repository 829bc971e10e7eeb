"""What is learned from labelled text: relations, the relevance of a document, and names.

Without the "learn" extra, only the models of `relevance` and `names`, and rules with no parser, can
be applied. So the modules that use numba, scikit-learn or spaCy are imported late.
"""
