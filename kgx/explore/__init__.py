"""Views of a graph under filters: counts, charts and tests. All follow from the profile's roles."""
