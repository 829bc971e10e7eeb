"""The explorer in a browser, and a read-only SPARQL endpoint."""
