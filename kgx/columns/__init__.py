"""A graph as DuckDB tables, which answer the SPARQL of questions at any size.

Oxigraph reads a triple at a time, and a large graph has millions of reports. Here a report is a
row. A query is translated only if SQL is sure to give SPARQL's answer; all others go to Oxigraph.
"""
