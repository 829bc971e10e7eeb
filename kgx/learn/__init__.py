"""What is learned from labelled text: relations, the relevance of a document, and names.

Without the "learn" extra, only `needs` and the models of `relevance` and `names` may be imported.
Applying rules needs neither numba nor scikit-learn, so the modules that use them are imported late.
"""
