"""How collocations are really used: wordings, habits, patterns and longer collocations."""
