"""Who works on a corpus, and how they come to."""
