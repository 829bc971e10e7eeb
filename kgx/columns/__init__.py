"""A graph as DuckDB tables, which answer the SPARQL of questions a hundred times as fast.

Oxigraph reads a triple at a time, and a large graph has millions of reports. Here a report is a
row. A query is translated only if SQL is sure to give SPARQL's answer; all others go to Oxigraph.
"""
