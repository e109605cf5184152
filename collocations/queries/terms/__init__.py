"""The terms of a corpus: found in its trees, counted as written, and ranked against a reference."""
