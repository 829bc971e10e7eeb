"""Triple stores and SPARQL endpoints."""
