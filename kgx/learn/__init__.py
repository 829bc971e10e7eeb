"""Relations learned from labelled sentences: readable rules, and support-vector machines.

Only `needs` may be imported without the "learn" extra. Applying rules needs neither numba nor
scikit-learn, so the modules that use them are imported late.
"""
