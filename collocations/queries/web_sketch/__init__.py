"""Collocates from the web: the sketch of the sentences that a look on the web has found."""
