"""The formats in which kgx writes extractions and answers."""
