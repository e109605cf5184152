"""How a pair is typically worded, and its habits."""
