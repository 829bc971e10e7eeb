"""Find names and phrases in a text: tokens, N/L dictionaries and local grammars."""
