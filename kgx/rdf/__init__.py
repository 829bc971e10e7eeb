"""Profiles and extractions as RDF."""
