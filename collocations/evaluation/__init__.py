"""Gold lists, precision and recall, and the ranking that learns from them."""
