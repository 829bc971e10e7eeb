"""First-order rules over a sentence's graph, induced as in OntoILPER (Lima et al.)."""
