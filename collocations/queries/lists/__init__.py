"""Word lists, keywords and lists of pairs."""
