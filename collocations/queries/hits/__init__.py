"""Where a word, a pair or a search occurs, and the lines that show it."""
